import { statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import Engine from "libsql";
import pLimit from "p-limit";
import { loadConfig } from "@/lib/config/config";
import { KB } from "@/lib/core/bytes";
import { DAY } from "@/lib/core/time";
import { indexPayments } from "@/lib/payments/receipts/search-index";
import { trimOldPayments } from "@/lib/payments/state/trim";
import { verifyLedger } from "@/lib/reports/verify";
import { dropExpired } from "@/lib/runtime/chores/housekeeping";
import { createRuntime } from "@/lib/runtime/runtime";
import { smallPayment, withGateway } from "./payers";
import { type Row, row } from "./row";

const PAYMENTS = 1000;
const CALLERS = 8;
const CONFIRMED_WITHIN_MS = 120_000;

function query(path: string, sql: string): [string, number][] {
  const engine = new Engine(path, { timeout: 5000 });
  try {
    return engine.prepare(sql).raw(true).all() as [string, number][];
  } finally {
    engine.close();
  }
}

/** The file's size, and the bytes of each table with its indexes. */
function sizesOf(path: string) {
  query(path, "PRAGMA wal_checkpoint(TRUNCATE)");
  const table = "iif(tbl_name like 'search_index%', 'search_index', tbl_name)";
  const tables = query(path, `SELECT ${table}, sum(pgsize) FROM dbstat JOIN sqlite_schema USING (name) GROUP BY 1`);
  return { file: statSync(path).size, tables: new Map(tables) };
}

async function untilConfirmed(path: string) {
  const open = () => query(path, "SELECT 1 FROM authorizations LIMIT 1").length > 0;
  for (const deadline = Date.now() + CONFIRMED_WITHIN_MS; open(); await sleep(200))
    if (Date.now() > deadline) throw new Error("The chain's confirmations were not all booked");
}

/** How much the file has grown for each gateway payment, once the chain has confirmed it and eight days have passed. */
export function bytesKept(): Promise<Row> {
  const env = { TRIPWIRE_WALLET_POLL_SECONDS: "1" };
  return withGateway(
    async ({ server, guarded }) => {
      const variables = { ...server.env, TRIPWIRE_BACKGROUND: "0", TRIPWIRE_LOG_LEVEL: "error" };
      const config = loadConfig({ cwd: server.folder, variables, problems: [] });
      const path = join(config.dataDir, "live.db");
      const before = sizesOf(path);
      const inTurn = pLimit(CALLERS);
      await Promise.all(Array.from({ length: PAYMENTS }, () => inTurn(smallPayment(guarded))));
      await untilConfirmed(path);
      await server.kill();
      const fresh = sizesOf(path);

      const runtime = await createRuntime(config, { clock: { now: () => Date.now() + 8 * DAY } });
      await dropExpired(runtime);
      await trimOldPayments(runtime);
      await indexPayments(runtime.db);
      const { problem } = await verifyLedger(runtime).finally(() => runtime.close());
      if (problem) throw new Error(problem);

      const after = sizesOf(path);
      const each = (now: number, was = 0) => Math.round((now - was) / PAYMENTS);
      const shares = [...after.tables]
        .map(([name, bytes]) => [name, each(bytes, before.tables.get(name))] as const)
        .filter(([, bytes]) => bytes >= 50)
        .sort((a, b) => b[1] - a[1]);
      const detail = `${shares.map((share) => share.join(" ")).join(", ")}; ${each(fresh.file, before.file)} in its first week`;
      const measure = "Bytes kept for a payment once its bodies are pruned";
      return row(measure, each(after.file, before.file), { atMost: 4 * KB }, detail, " B");
    },
    { env },
  );
}
