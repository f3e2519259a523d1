import { expect, test } from "vitest";
import { scriptedRail } from "@/e2e/support/ports";
import { testRuntime } from "@/e2e/support/runtime";
import { scriptedAccount } from "@/e2e/support/scripted-account";
import { MINUTE } from "@/lib/core/time";
import { linkBase } from "@/lib/identity/passkey-origin";
import { OWNER } from "@/lib/identity/principal";
import { readFirstSteps } from "@/lib/reports/first-steps";
import { countInbox, readInbox } from "./inbox";

async function withWallet() {
  const chain = scriptedAccount();
  const rail = { ...scriptedRail().rail, accounts: async () => [chain.account] };
  return { chain, ...(await testRuntime({ policy: { ownerMinUsd: 1, lowBalanceUsd: 5 }, ports: { rail } })) };
}

test("a waiting payment, an unexplained transfer and low funds are in one inbox, under one count", async () => {
  const { runtime, chain, pay, settle } = await withWallet();
  await settle();
  expect(await countInbox(runtime, OWNER)).toBeUndefined();
  const { id } = await pay({ amountUsd: 2 });
  chain.move(-6);
  await settle(MINUTE);
  expect(await readInbox(runtime, OWNER)).toMatchObject({
    approvals: [[{ id }]],
    unexplained: [{ micros: -6_000_000 }],
    lowAccounts: [{ balanceMicros: 4_000_000 }],
  });
  expect(await countInbox(runtime, OWNER)).toBe("3");
});

test("a live installation's steps are ticked from its state, and go with its first payment", async () => {
  const { runtime, pay, settle } = await withWallet();
  const steps = (keys: number) => readFirstSteps({ ...runtime, live: true }, keys);
  expect(await steps(0)).toEqual({ hasRail: true, hasFunds: false, hasPolicy: true, hasAgent: false, hasPaid: false });
  await settle();
  expect(await steps(1)).toMatchObject({ hasFunds: true, hasAgent: true, hasPaid: false });
  await pay();
  expect(await steps(1)).toEqual({});
});

test.each([
  ["http://127.0.0.1:8787", false, "http://localhost:8787"],
  ["http://192.168.1.4:8787", false, "http://192.168.1.4:8787"],
  ["https://tripwire.example", true, "https://tripwire.example"],
])("an alert from %s links to where a passkey works, if it can", (publicUrl, hasPublicUrl, base) => {
  expect(linkBase({ publicUrl, hasPublicUrl })).toBe(base);
});
