import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { type LiveOptions, startFakes } from "@/e2e/support/live";
import { testRuntime } from "@/e2e/support/runtime";
import { scratchFolder } from "@/e2e/support/store";
import { inspectConfig } from "@/lib/config/config";
import { demoPolicy } from "@/lib/ladder/demo-policy";
import { addVersion } from "@/lib/policy/versions";
import { halt } from "@/lib/safety/halt";
import { checkHealth } from "./health";

/** Each check as one line, by name. */
async function examine(cwd: string, variables: Record<string, string> = {}) {
  const { config, problems } = inspectConfig({ cwd, variables, problems: [] });
  const lines: Record<string, string> = {};
  for (const { name, state, detail, fix } of await checkHealth(config, problems)) {
    lines[name] = `${lines[name] ?? ""}${state}: ${detail} | ${fix ?? ""}\n`;
  }
  return lines;
}

async function fakesFor(options?: LiveOptions) {
  const fakes = await startFakes(options);
  onTestFinished(fakes.close);
  return fakes;
}

test("a fresh folder is a healthy demo, and stays empty", async () => {
  const folder = scratchFolder();
  expect(Object.values(await examine(folder)).filter((line) => !line.startsWith("ok"))).toEqual([]);
  expect(readdirSync(folder)).toEqual([]);
});

test("live mode names every missing setting and each check that is not set up", async () => {
  const unset = ["TRIPWIRE_OWNER_TOKEN", "TRIPWIRE_AGENT_KEYS", "POLICY_FILE", "SERV_API_KEY", "REPPO_API_KEY"];
  const { folder, env } = await fakesFor({ env: Object.fromEntries(unset.map((name) => [name, ""])) });
  const lines = await examine(folder, env);
  expect(lines.Settings).toMatch(
    /^fail: TRIPWIRE_OWNER_TOKEN.*\| .*openssl.*\nfail: TRIPWIRE_AGENT_KEYS.*\nfail: POLICY_FILE/,
  );
  expect(lines["Task check"]).toMatch(/^warn.*SERV_API_KEY/);
  expect(lines.Panel).toMatch(/^warn.*REPPO_API_KEY/);
});

test("a service with a bad setting is not called, and a refused key is named", async () => {
  const { folder, env } = await fakesFor({ env: { SERV_TIMEOUT_MS: "soon", REPPO_API_KEY: "not-the-key" } });
  const lines = await examine(folder, env);
  expect(lines.Settings).toMatch(/^fail: SERV_TIMEOUT_MS/);
  expect(lines.SERV).toBeUndefined();
  expect(lines.Reppo).toMatch(/^fail.*Correct REPPO_API_KEY/);
});

test("says when applied rules win over the file, and when Tripwire is halted", async () => {
  const { runtime, folder } = await testRuntime({ policy: { allowanceUsd: 200 } });
  const env = { POLICY_FILE: "policy.json" };
  expect((await examine(folder, env)).Policy).toMatch(/^ok: .*policy.json: \$200.00 allowance/);

  const applied = { source: "rollback", by: "owner", policy: demoPolicy(), sentences: {} } as const;
  await runtime.db.write((tx) => addVersion(tx, runtime.ledger, applied));
  await halt(runtime, "owner", "drill");
  const lines = await examine(folder, env);
  expect(lines.Policy).toMatch(/^warn: version 2.*\$100.00 allowance.*tripwire policy apply/);
  expect(lines.Halt).toMatch(/^warn: halted: drill/);
});

test("a mistyped policy names the key", async () => {
  const folder = scratchFolder();
  writeFileSync(join(folder, "policy.json"), '{"allowanceUsd": 9, "perPaymentCapUsd": 1, "denylist": []}');
  expect((await examine(folder, { POLICY_FILE: "policy.json" })).Policy).toMatch(/^fail.*denyList/);
});

test("finds each database that the start would refuse", async () => {
  const { runtime, folder } = await testRuntime();
  await runtime.close();
  const live = { TRIPWIRE_RAIL: "x402", DATABASE_URL: "file:data/demo.db" };
  expect((await examine(folder, live)).Database).toMatch(/^fail.*holds demo data/);
  expect((await examine(folder, { TRIPWIRE_SECRET: "0123456789abcdef".repeat(3) })).Database).toMatch(/another secret/);

  const notes = "These are someone's notes, and no database.";
  writeFileSync(join(folder, "notes"), notes);
  expect((await examine(folder, { DATABASE_URL: "file:notes" })).Database).toMatch(/^fail.*cannot be read/);
  expect(readFileSync(join(folder, "notes"), "utf8")).toBe(notes);

  rmSync(join(folder, "data/demo.db"));
  expect((await examine(folder, live)).Database).toMatch(/^fail.*is gone/);
});
