import { expect, test } from "vitest";
import type { Books } from "@/e2e/fakes/kite/books.js";
import { testKite } from "@/e2e/support/kite";
import { usd } from "@/lib/core/money/usd";
import type { KiteOptions } from "./kite";

const MISSING = `${import.meta.dirname}/missing`;
const READS = ["--version", "status", "allowance status", "wallet balance", "sandbox status", "session list"];

test.each<{ name: string; setup?: Partial<Books>; options?: Partial<KiteOptions>; faults: Record<string, RegExp> }>([
  { name: "a ready account on the oldest kpass", setup: { version: "6.8.9" }, faults: {} },
  { name: "an old kpass", setup: { version: "6.8.8" }, faults: { kpass: /^fail .*install\.sh/ } },
  {
    name: "missing programs",
    options: { kpassBin: MISSING, ksearchBin: MISSING },
    faults: { kpass: /^fail .*KPASS_BIN/, ksearch: /^warn .*KSEARCH_BIN/ },
  },
  { name: "signed out", setup: { signedIn: false }, faults: { "Kite account": /^fail .*kpass login init/ } },
  { name: "not registered", setup: { registered: false }, faults: { "Kite account": /^fail .*agent:register/ } },
  {
    name: "an empty wallet in the sandbox, under a small allowance, without --amount",
    setup: { balance: "0", sandbox: true, hasAmountFlag: false, allowance: { state: "active", amount: "99" } },
    faults: {
      "Kite allowance": /^warn Lower allowanceUsd/,
      "Kite wallet": /^fail Add USDC/,
      "Kite network": /^warn .*sandbox/,
      "Price pinning": /^warn .*install\.sh/,
    },
  },
  ...(["used_up", "none", "inactive", "no_feature"] as const).map((state) => ({
    name: `an allowance that is ${state}`,
    setup: { allowance: { state, amount: "500" } },
    faults: { "Kite allowance": /^fail .*dashboard/ },
  })),
  {
    name: "a named session that is gone",
    options: { payFrom: { kind: "session", sessionId: "gone" } },
    faults: { "Kite session": /^fail Set KITE_SESSION_ID/ },
  },
])("health of $name", async ({ setup, options, faults }) => {
  const { fake, health } = testKite(setup, options);
  const found = (await health(usd("100"))).filter(({ state }) => state !== "ok");
  expect(found.map(({ name }) => name)).toEqual(Object.keys(faults));
  for (const { name, state, fix } of found) expect(`${state} ${fix}`).toMatch(faults[name]!);
  for (const { command } of fake.calls()) expect([...READS, "session execute --help"]).toContain(command);
});
