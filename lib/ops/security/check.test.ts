import { execFileSync } from "node:child_process";
import { rmSync, writeFileSync, chmodSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { testRuntime } from "@/e2e/support/runtime";
import { scratchFolder } from "@/e2e/support/store";
import { inspectConfig } from "@/lib/config/config";
import { passkeys } from "@/lib/db/schema/identity";
import { writeBackup } from "@/lib/ops/backup/backup";
import { checkSecurity } from "./check";
import { harden } from "./files";

const TOKEN = "0123456789abcdefghijklmn";
const inspect = (cwd: string, variables = {}) => inspectConfig({ cwd, variables, problems: [] });

async function states(cwd: string, variables = {}) {
  const { config, problems } = inspect(cwd, variables);
  return Object.fromEntries((await checkSecurity(config, problems)).map(({ name, state }) => [name, state]));
}

test.each([
  ["Settings", { PORT: "many" }],
  ["Tokens", { TRIPWIRE_OWNER_TOKEN: "" }],
  ["Tokens", { TRIPWIRE_OWNER_TOKEN: "ab".repeat(12) }],
  ["Transport", { HOST: "0.0.0.0" }],
  ["Rate limit", { TRIPWIRE_RATE_LIMIT_PER_MIN: "0" }],
])("%s fails with %o", async (name, variables) => {
  const sound = { TRIPWIRE_OWNER_TOKEN: TOKEN };
  expect((await states(scratchFolder(), sound))[name]).toBe("ok");
  expect((await states(scratchFolder(), { ...sound, ...variables }))[name]).toBe("fail");
});

test("hardening mends permissions and .gitignore, but cannot take back a tracked secret", async () => {
  const cwd = scratchFolder();
  const variables = { TRIPWIRE_OWNER_TOKEN: TOKEN };
  execFileSync("git", ["init", "--quiet"], { cwd });
  writeFileSync(join(cwd, ".env"), `TRIPWIRE_OWNER_TOKEN=${TOKEN}\n`);
  chmodSync(join(cwd, ".env"), 0o644);
  expect(await states(cwd, variables)).toMatchObject({
    Permissions: "fail",
    "Git ignore": "fail",
    "Tracked secrets": "ok",
  });
  execFileSync("git", ["add", ".env"], { cwd });
  expect(harden(inspect(cwd).config)).toHaveLength(2);
  expect(await states(cwd, variables)).toMatchObject({
    Permissions: "ok",
    "Git ignore": "ok",
    "Tracked secrets": "fail",
  });
  expect(harden(inspect(cwd).config)).toEqual([]);
});

test("limits, passkey, backup and ledger are judged from what is stored", async () => {
  const { runtime, folder, pay } = await testRuntime({ policy: { autoPause: false } });
  await pay();
  expect(await states(folder)).toMatchObject({ Limits: "fail", Passkey: "fail", Backup: "fail", Ledger: "ok" });
  rmSync(runtime.anchor!.path);
  expect((await states(folder)).Ledger).toBe("fail");
  await writeBackup(runtime.config, join(folder, "a.backup"), "a long enough passphrase");
  const planted = { id: "a", name: "a", origin: "a", publicKey: "a", transports: [], counter: 0, createdAt: 0 };
  await runtime.db.write((tx) => tx.sql.insert(passkeys).values(planted));
  expect(await states(folder)).toMatchObject({ Passkey: "ok", Backup: "ok", Ledger: "fail" });
});
