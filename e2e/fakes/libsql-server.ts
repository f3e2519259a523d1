// The part of libSQL's HTTP protocol (Hrana 2) that the client uses, over a real SQLite file.
// Like the real one, it caps a reply, and takes the lock from a transaction that keeps another writer waiting too long.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import Engine from "libsql";

type Value = { type: string; value?: string | number; base64?: string };
type Statement = { sql?: string; sql_id?: number; args?: Value[] };
type Condition = { type: string; step: number; cond: Condition; conds: Condition[] };
type Step = { condition?: Condition; stmt: Statement };
type Call = { type: string; stmt: Statement; batch: { steps: Step[] }; sql: string; sql_id: number };

interface Lock {
  weather: Weather;
  holder?: { stream: Stream; since: number };
}

interface Stream {
  engine: Engine.Database;
  stored: Map<number, string>;
  expiry?: NodeJS.Timeout;
  lock: Lock;
  /** Its transaction was rolled back for another writer, which its next request is told. */
  hasTimedOut?: boolean;
  replyBytes: number;
}

export interface Weather {
  delayMs: number;
  /** How long a transaction keeps the lock from a writer that waits. Five seconds, unless given. */
  lockMs?: number;
  /** Decides, from the SQL in a request, whether to lose it on the way in or lose its reply. */
  lose?: (sql: string) => "request" | "reply" | undefined;
}

/** A stream whose client has gone is closed after this, which frees its lock. */
const IDLE_MS = 3000;
const LOCK_KEPT_MS = 5000;
const LOCK_WAIT_MS = 10_000;
const MAX_REPLY_BYTES = 10_000_000;

function decode({ type, value, base64 }: Value) {
  if (type === "blob") return Buffer.from(base64!, "base64");
  return type === "null" ? null : type === "integer" ? BigInt(value!) : value;
}

function encode(value: unknown): Value {
  if (value === null) return { type: "null" };
  if (typeof value === "bigint") return { type: "integer", value: String(value) };
  if (typeof value === "number" || typeof value === "string")
    return { type: typeof value === "number" ? "float" : "text", value };
  return { type: "blob", base64: Buffer.from(value as ArrayBuffer).toString("base64") };
}

/** Writers queue for the lock, as they do on a real server. */
async function beginWriting(stream: Stream, sql: string) {
  const { lock } = stream;
  for (const deadline = Date.now() + LOCK_WAIT_MS; ; await sleep(1)) {
    const { holder, weather } = lock;
    if (
      holder?.stream.engine.open &&
      holder.stream.engine.inTransaction &&
      Date.now() - holder.since > (weather.lockMs ?? LOCK_KEPT_MS)
    ) {
      holder.stream.engine.exec("ROLLBACK");
      holder.stream.hasTimedOut = true;
    }
    try {
      stream.engine.exec(sql);
      lock.holder = { stream, since: Date.now() };
      return;
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

async function execute(stream: Stream, { sql, sql_id, args = [] }: Statement) {
  const { engine, stored } = stream;
  if (stream.hasTimedOut) throw Object.assign(new Error("Transaction timed out"), { code: "TRANSACTION_TIMEOUT" });
  const text = sql ?? stored.get(sql_id!)!;
  const result = { cols: [] as object[], rows: [] as Value[][], affected_row_count: 0, last_insert_rowid: null };
  if (text === "BEGIN IMMEDIATE") return beginWriting(stream, text).then(() => result);
  if (/^(BEGIN|COMMIT|ROLLBACK$)/.test(text)) return (engine.exec(text), result);
  const statement = engine.prepare(text).safeIntegers(true);
  const cols = statement.columns().map(({ name }) => ({ name, decltype: null }));
  if (cols.length === 0) return { ...result, affected_row_count: statement.run(args.map(decode)).changes };
  const rows = (statement.raw(true).all(args.map(decode)) as unknown[][]).map((row) => row.map(encode));
  if ((stream.replyBytes += JSON.stringify(rows).length) > MAX_REPLY_BYTES)
    throw Object.assign(new Error("Response is too large"), { code: "RESPONSE_TOO_LARGE" });
  return { ...result, cols, rows };
}

const describe = (error: unknown) => ({
  message: (error as Error).message,
  code: (error as { code?: string }).code || "SQLITE_ERROR",
});

async function batch(stream: Stream, steps: Step[]) {
  const results: unknown[] = [];
  const errors: unknown[] = [];
  const holds = ({ type, step, cond, conds }: Condition): boolean => {
    if (type === "ok" || type === "error") return Boolean((type === "ok" ? results : errors)[step]);
    return type === "not" ? !holds(cond) : type === "and" ? conds.every(holds) : conds.some(holds);
  };
  for (const [at, { condition, stmt }] of steps.entries()) {
    results[at] = errors[at] = null;
    if (condition && !holds(condition)) continue;
    await execute(stream, stmt).then(
      (result) => (results[at] = result),
      (error) => (errors[at] = describe(error)),
    );
  }
  return { step_results: results, step_errors: errors };
}

async function answer(stream: Stream, call: Call) {
  stream.replyBytes = 0;
  if (call.type === "execute") return execute(stream, call.stmt);
  if (call.type === "batch") return batch(stream, call.batch.steps);
  if (call.type === "store_sql") stream.stored.set(call.sql_id, call.sql);
  else if (call.type === "close_sql") stream.stored.delete(call.sql_id);
  else if (call.type !== "close") throw new Error(`${call.type} is not faked`);
  return undefined;
}

export async function startLibsqlServer(path: string, authToken: string, weather: Weather = { delayMs: 0 }) {
  const streams = new Map<string, Stream>();
  const lock: Lock = { weather };
  const counts = { trips: 0, writeTrips: 0, lost: 0, largestRequest: 0 };

  function open(): Stream {
    const engine = new Engine(path, { timeout: 0 });
    engine.exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF");
    return { engine, stored: new Map(), lock, replyBytes: 0 };
  }

  function close({ engine }: Stream) {
    if (engine.inTransaction) engine.exec("ROLLBACK");
    engine.close();
  }

  const server = createServer(async (request, response) => {
    const { baton, requests } = (await json(request).catch(() => ({ requests: [] }))) as {
      baton?: string;
      requests: Call[];
    };
    const refuse = (status: number, message: string) =>
      response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify({ message }));
    if (request.headers.authorization !== `Bearer ${authToken}`) return refuse(401, "Unauthorized");
    const sql = JSON.stringify(requests);
    const loss = weather.lose?.(sql);
    counts.trips++;
    counts.largestRequest = Math.max(counts.largestRequest, sql.length);
    if (baton || sql.includes("BEGIN IMMEDIATE")) counts.writeTrips++;
    if (loss) counts.lost++;
    if (loss === "request") return response.destroy();

    const stream = baton ? streams.get(baton) : open();
    if (!stream) return refuse(400, "The stream has expired");
    streams.delete(baton ?? "");
    clearTimeout(stream.expiry);
    const results = [];
    for (const call of requests) {
      const ok = (result: unknown) => ({ type: "ok", response: { type: call.type, result } });
      results.push(await answer(stream, call).then(ok, (error) => ({ type: "error", error: describe(error) })));
    }
    stream.hasTimedOut = false;
    const next = requests.at(-1)?.type === "close" ? null : randomUUID();
    if (next)
      streams.set(next, stream).get(next)!.expiry = setTimeout(
        () => streams.delete(next) && close(stream),
        IDLE_MS,
      ).unref();
    else close(stream);

    if (weather.delayMs > 0) await sleep(weather.delayMs);
    if (loss === "reply") return response.destroy();
    response
      .writeHead(200, { "content-type": "application/json" })
      .end(JSON.stringify({ baton: next, base_url: null, results }));
  });
  await once(server.listen({ host: "127.0.0.1", port: 0 }), "listening");
  server.keepAliveTimeout = 120_000;

  /** As if every open stream had now been idle too long. */
  function expireStreams() {
    for (const stream of streams.values()) close(stream);
    streams.clear();
  }

  async function stop() {
    server.close().closeAllConnections();
    expireStreams();
  }
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, weather, counts, expireStreams, stop };
}
