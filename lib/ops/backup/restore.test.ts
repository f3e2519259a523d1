import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { payoutWorld } from "@/e2e/support/payouts";
import { testRuntime } from "@/e2e/support/runtime";
import { scratchFolder } from "@/e2e/support/store";
import { decryptWallet, saveWallet } from "@/lib/adapters/x402/wallet/wallet";
import { loadConfig } from "@/lib/config/config";
import { verifyLedger } from "@/lib/reports/verify";
import { readCaseFile } from "@/lib/payouts/incidents/case-file";
import { resume } from "@/lib/safety/halt";
import { writeBackup } from "./backup";
import { requirePayouts } from "@/lib/runtime/payouts";
import { restoreBackup } from "./restore";

const PASSPHRASE = "a long enough passphrase";
const configIn = (cwd: string, variables = {}) => loadConfig({ cwd, variables, problems: [] });

test("what was unfinished is doubted, and resuming pays none of it", async () => {
  const world = await payoutWorld({ policy: { ownerMinUsd: 5, tier1MinUsd: 1e6 } });
  const waiting = await world.pay({ amountUsd: 6 });
  expect(waiting.status).toBe("pending_human");
  const { incidentId } = await world.failed("CHANNEL_TIMEOUT", "2.00");
  const { file } = await writeBackup(world.runtime.config, join(world.folder, "a.backup"), PASSPHRASE);

  const folder = scratchFolder();
  expect(await restoreBackup(configIn(folder), file, PASSPHRASE)).toMatchObject({
    unknownPayments: 1,
    escalatedInvoices: 1,
    ledgerProblem: undefined,
  });
  const { runtime, settle, receipt } = await testRuntime({ folder });
  expect(await resume(runtime, "owner")).toBe(true);
  await settle(60_000);
  expect((await receipt(waiting.id)).status).toBe("payment_unknown");
  expect(await readCaseFile(requirePayouts(runtime), incidentId)).toMatchObject({
    incident: { state: "escalated" },
    attempts: [{ state: "dead" }],
  });
  expect(await verifyLedger(runtime)).toMatchObject({ ok: true });
});

test("the wallet opens on a machine that has lost .env, and nothing is replaced unasked", async () => {
  const env = { TRIPWIRE_WALLET_PASSPHRASE: "lost with the machine", TRIPWIRE_SECRET: "s".repeat(24) };
  const { config } = (await testRuntime({ env })).runtime;
  const key = `0x${"12".repeat(32)}` as const;
  await saveWallet(key, { ...config.x402, dataDir: config.dataDir });
  const { file } = await writeBackup(config, join(scratchFolder(), "a.backup"), PASSPHRASE);
  await expect(writeBackup(config, file, PASSPHRASE)).rejects.toThrow(/exists already/);

  const folder = scratchFolder();
  const restore = (variables = {}, force = false) =>
    restoreBackup(configIn(folder, variables), file, PASSPHRASE, { force });
  await expect(restore({ TRIPWIRE_SECRET: "t".repeat(24) })).rejects.toThrow(/not the backup's secret/);
  expect(readdirSync(folder)).toEqual([]);
  await restore();
  expect(await decryptWallet({ dataDir: join(folder, "data"), secret: env.TRIPWIRE_SECRET })).toBe(key);

  writeFileSync(join(folder, "data/demo.db"), "no database ".repeat(999));
  await expect(restore()).rejects.toThrow(/--force/);
  const { keptAside } = await restore({}, true);
  expect(keptAside.filter(existsSync)).toEqual(
    [/demo\.db$/, /\.head$/, /wallet\.json$/].map((name) => expect.stringMatching(name)),
  );
});
