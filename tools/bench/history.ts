import { cpSync, existsSync, mkdtempSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { getTableName } from "drizzle-orm";
import { readMigrationFiles } from "drizzle-orm/migrator";
import type { SQLiteTable } from "drizzle-orm/sqlite-core";
import Engine from "libsql";
import { loadConfig } from "@/lib/config/config";
import { sha256 } from "@/lib/core/json";
import { usd } from "@/lib/core/money/usd";
import { DAY, isoTime } from "@/lib/core/time";
import { openDatabase } from "@/lib/db/database";
import { ledgerEvents, meta } from "@/lib/db/schema/ledger";
import { payeeHistories, payments, sealedPayments, tallies } from "@/lib/db/schema/payments";
import { storedColumns } from "@/lib/db/seal";
import { applyHistoryChange, NO_HISTORY, type PayeeHistory } from "@/lib/ladder/history";
import { digestRow, hashEvent, subjectOf } from "@/lib/ledger/chain";
import { readHead } from "@/lib/ledger/ledger";
import { submitIntent } from "@/lib/payments/lifecycle";
import { type Tally, tallyChanges } from "@/lib/payments/limits/tallies";
import { indexPayments } from "@/lib/payments/receipts/search-index";
import { historyChanges } from "@/lib/payments/state/history-changes";
import type { Payment } from "@/lib/payments/state/payment";
import { requirePayment } from "@/lib/payments/state/rows";
import { LOOKS } from "@/lib/payments/state/trim";
import { createRuntime } from "@/lib/runtime/runtime";
import { systemClock } from "@/lib/system/clock";
import { newId } from "@/lib/system/ids";
import { packagePath } from "@/lib/system/package-path";
import { ENV, nthIntent, POLICY } from "./workload";

const HISTORY_MS = 90 * DAY;
const ROWS_A_COMMIT = 20_000;

/** Makes one payment for real, for the rest to be modelled on. */
async function firstPayment(folder: string, at: number) {
  writeFileSync(join(folder, "policy.json"), JSON.stringify(POLICY));
  const variables = { ...ENV, POLICY_FILE: "policy.json", TRIPWIRE_BACKGROUND: "0", TRIPWIRE_LOG_LEVEL: "error" };
  const config = loadConfig({ cwd: folder, variables, problems: [] });
  if (config.database.kind !== "file") throw new Error("The benchmark needs a database file");
  const runtime = await createRuntime(config, { clock: { now: () => at } });
  const request = nthIntent("stored", 0);
  const { payment } = await submitIntent(runtime, request, request.agentId);
  await runtime.worker.settled();
  const { read } = runtime.db;
  const [model, head, rules] = await Promise.all([
    requirePayment(read, payment.id),
    readHead(read),
    runtime.rules.read(read),
  ]);
  await runtime.close();
  return { model, head, windowMs: rules.windowMs, key: runtime.ledger.key, path: config.database.path };
}

function nthPayment(model: Payment, n: number, seq: number, at: number): Payment {
  const request = nthIntent("stored", n);
  const { agentId, requestKey, payee } = request;
  const micros = usd(request.amountUsd);
  const { details } = model;
  return {
    ...model,
    ...{ seq, id: newId("pi", at), createdAt: at, decidedAt: at, agentId, requestKey },
    ...{ payee, payeeGroup: payee, amountMicros: micros, countedMicros: micros },
    intent: { ...model.intent, ...request },
    details: { ...details, part: details.part && { ...details.part, at, micros } },
  };
}

function inserter(engine: Engine.Database, table: SQLiteTable, onConflict = "") {
  const columns = Object.entries(storedColumns(table));
  const statement = engine.prepare(
    `INSERT INTO ${getTableName(table)} (${columns.map(([, { name }]) => name).join()}) VALUES (${columns.map(() => "?").join()}) ${onConflict}`,
  );
  return (row: object) =>
    statement.run(
      columns.map(([name, column]) => {
        const value: unknown = Reflect.get(row, name);
        return value === null ? null : column.mapToDriverValue(value);
      }),
    );
}

/** Building an index once, at the end, is several times faster than keeping it up. */
function withoutIndexes(engine: Engine.Database, load: () => void) {
  const indexes = engine
    .prepare("SELECT name, sql FROM sqlite_schema WHERE type = 'index' AND sql IS NOT NULL")
    .raw(true)
    .all() as string[][];
  for (const [name] of indexes) engine.exec(`DROP INDEX ${name}`);
  load();
  for (const [, create] of indexes) engine.exec(create!);
}

/** Paid receipts over ninety days, with the events, tallies and payee histories that the server would have written. */
async function writeHistory(folder: string, receipts: number, onProgress: (written: number) => void) {
  const startsAt = Date.now() - HISTORY_MS;
  const { model, windowMs, key, path, ...first } = await firstPayment(folder, startsAt);
  let { head } = first;
  const engine = new Engine(path);
  engine.exec("PRAGMA synchronous = OFF; PRAGMA cache_size = -200000");
  const addPayment = inserter(engine, payments);
  const addEvent = inserter(engine, ledgerEvents);
  const addTally = inserter(
    engine,
    tallies,
    "ON CONFLICT DO UPDATE SET micros = micros + excluded.micros, count = count + excluded.count",
  );
  const addHistory = inserter(engine, payeeHistories, "ON CONFLICT DO UPDATE SET history = excluded.history");
  const histories = new Map<string, PayeeHistory>();
  const sums = new Map<string, Tally>();

  function remember(payment: Payment) {
    const changes = historyChanges(undefined, payment, windowMs, payment.createdAt);
    histories.set(
      payment.payeeGroup,
      changes.reduce(applyHistoryChange, histories.get(payment.payeeGroup) ?? NO_HISTORY),
    );
    return changes;
  }

  function store(payment: Payment) {
    const { id, status, phase, countedMicros, createdAt: at } = payment;
    const changes = remember(payment);
    const seal = {
      at,
      topic: null,
      subject: subjectOf(sealedPayments, id),
      digest: digestRow(sealedPayments, payment),
    };
    const append = (type: string, actor: string, data: object) => {
      const event = { seq: head.seq + 1, type, actor, data: JSON.stringify({ id, countedMicros, ...data }), ...seal };
      head = { seq: event.seq, hash: hashEvent(key, head.hash, event) };
      addEvent({ hash: head.hash, ...event });
    };
    const verdict = { outcome: "pass", codes: [], plannedTier: 0 };
    append("payment.submitted", `agent:${payment.agentId}`, {
      status: "paying",
      phase: "send",
      history: changes.slice(0, -1),
      ...verdict,
    });
    append("payment.settled", "system", { status, phase, history: changes.slice(-1) });
    addPayment(payment);
    for (const tally of tallyChanges(undefined, payment)) {
      const name = `${tally.name} ${tally.bucket} ${tally.key}`;
      const sum = sums.get(name);
      if (sum) Object.assign(sum, { micros: sum.micros + tally.micros, count: sum.count + tally.count });
      else sums.set(name, tally);
    }
  }

  remember(model);
  withoutIndexes(engine, () => {
    for (let from = 1; from < receipts; from += ROWS_A_COMMIT) {
      engine.exec("BEGIN");
      for (let n = from; n < Math.min(receipts, from + ROWS_A_COMMIT); n++) {
        store(nthPayment(model, n, head.seq + 1, startsAt + Math.floor((n / receipts) * (HISTORY_MS - 2 * windowMs))));
      }
      sums.forEach(addTally);
      sums.clear();
      engine.exec("COMMIT");
      onProgress(from);
    }
  });
  engine.exec("BEGIN");
  histories.forEach((history, payeeGroup) => addHistory({ payeeGroup, history }));
  // The rows keep their first week's size, and trimming them all would be measured with everything else.
  for (const name of Object.keys(LOOKS)) inserter(engine, meta)({ name, value: String(head.seq) });
  // The server adds a counter up afresh when it finds none.
  engine.exec("DELETE FROM spend_counters; COMMIT");
  // By the server's own chore, so that the index is in as many segments as a real one.
  const db = await openDatabase({ kind: "file", path }, systemClock);
  await indexPayments(db).finally(() => db.close());
  engine.exec("PRAGMA wal_checkpoint(TRUNCATE)");
  engine.close();
}

/** A new working folder that holds this many receipts. The original is kept in the temporary folder for the day. */
export async function folderWith(receipts: number, onProgress: (written: number) => void): Promise<string> {
  const schema = readMigrationFiles({ migrationsFolder: packagePath("drizzle") }).map(({ hash }) => hash);
  const edition = sha256(JSON.stringify([schema, POLICY, isoTime(Date.now()).slice(0, 10)])).slice(0, 12);
  const kept = join(tmpdir(), `tripwire-bench-history-${receipts}-${edition}`);
  const folder = mkdtempSync(join(tmpdir(), "tripwire-bench-"));
  try {
    if (!existsSync(kept)) {
      await writeHistory(folder, receipts, onProgress);
      renameSync(folder, kept);
    }
    cpSync(kept, folder, { recursive: true });
    return folder;
  } catch (error) {
    rmSync(folder, { recursive: true, force: true });
    throw error;
  }
}
