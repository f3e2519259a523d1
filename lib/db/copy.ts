import { closeSync, fsyncSync, openSync, writeFileSync } from "node:fs";
import { type Client, createClient, type InStatement, type InValue } from "@libsql/client";
import Engine from "libsql";
import { MB } from "@/lib/core/bytes";
import { memoize } from "@/lib/core/memoize";
import type { DatabaseLocation } from "./database";
import { UNFINISHED_RESTORE } from "./migrate";
import { boundedFetch } from "./remote-connection";
import { SEARCH_PLACE } from "./schema/ledger";

export type RemoteLocation = DatabaseLocation & { kind: "remote" };

/** Far below the 10 MB that a libSQL server will put in one reply, even as base64. */
const PAGE_BYTES = 2 * MB;
const PAGE_ROWS = 1000;

type Query = (sql: string, args?: InValue[]) => Promise<InValue[][]>;
/** Runs statements as one transaction, without checking foreign keys. */
type Load = (statements: InStatement[]) => Promise<unknown>;

const quoted = (name: unknown): string => `"${String(name).replaceAll('"', '""')}"`;
const asValue = (value: unknown): InValue => (value instanceof ArrayBuffer ? Buffer.from(value) : (value as InValue));

/** Not the engine's own tables, nor those that FTS5 makes for itself. */
const OURS = `SELECT type, name, sql FROM sqlite_schema WHERE sql IS NOT NULL AND name NOT GLOB 'sqlite_*'
  AND name NOT GLOB 'libsql_*' AND name NOT GLOB 'search_index_*' AND name <> 'commit_marks' ORDER BY type <> 'table', rowid`;

/** Release 0.1.0 kept an answer of up to 10 MB in one value, which no reply can hold. */
async function readInPieces(query: Query, table: string, column: string, rowid: InValue): Promise<InValue> {
  const select = async (what: string): Promise<InValue[]> =>
    (await query(`SELECT ${what} FROM ${table} WHERE rowid = ?`, [rowid]))[0] ?? [];
  const [type, bytes] = await select(`typeof(${column}), length(cast(${column} AS blob))`);
  if (Number(bytes) <= PAGE_BYTES) return (await select(column))[0] ?? null;
  const pieces: InValue[] = [];
  for (let at = 1; at <= Number(bytes); at += PAGE_BYTES)
    pieces.push(...(await select(`substr(cast(${column} AS blob), ${at}, ${PAGE_BYTES})`)));
  const whole = Buffer.concat(pieces as Buffer[]);
  return type === "text" ? whole.toString() : whole;
}

async function* pagesOf(query: Query, table: string, columns: string[]): AsyncGenerator<InValue[][]> {
  const size = columns.map((column) => `coalesce(length(cast(${column} AS blob)), 0) + 32`).join(" + ");
  const selectSizes = `SELECT rowid, ${size} FROM ${table} WHERE rowid > ? ORDER BY rowid LIMIT ${PAGE_ROWS}`;
  const selectRows = `SELECT ${columns.join()} FROM ${table} WHERE rowid > ? AND rowid <= ? ORDER BY rowid`;
  for (let after: InValue = -1n, left = await query(selectSizes, [after]); left.length > 0;) {
    let bytes = 0;
    const fitting = left.filter(([, rowBytes]) => (bytes += Number(rowBytes)) <= PAGE_BYTES).length;
    const last = left.splice(0, fitting || 1).at(-1)?.[0] ?? null;
    if (fitting > 0) yield await query(selectRows, [after, last]);
    else {
      const row: InValue[] = [];
      for (const column of columns) row.push(await readInPieces(query, table, column, last));
      yield [row];
    }
    after = last;
    if (left.length === 0) left = await query(selectSizes, [after]);
  }
}

/** The search index cannot be read back, so it arrives empty and is built again. */
async function copyTables(query: Query, load: Load): Promise<void> {
  const schema = await query(OURS);
  const definitions = (...types: string[]): string[] =>
    schema.filter(([type]) => types.includes(String(type))).map(([, , sql]) => String(sql));
  await load(definitions("table", "index"));
  for (const [, name] of schema.filter(([type, name]) => type === "table" && name !== "search_index")) {
    const columns = (await query("SELECT name FROM pragma_table_info(?)", [name ?? null])).flat().map(quoted);
    const sql = `INSERT INTO ${quoted(name)} (${columns.join()}) VALUES (${columns.map(() => "?").join()})`;
    for await (const rows of pagesOf(query, quoted(name), columns)) await load(rows.map((args) => ({ sql, args })));
  }
  await load([...definitions("trigger"), { sql: "DELETE FROM meta WHERE name = ?", args: [SEARCH_PLACE] }]);
}

async function withClient<Result>(
  { url, authToken }: RemoteLocation,
  work: (client: Client) => Promise<Result>,
): Promise<Result> {
  const client = createClient({ url, authToken, intMode: "bigint", fetch: boundedFetch(1) });
  return work(client).finally(() => client.close());
}

async function withEngine(path: string, work: (engine: Engine.Database) => unknown): Promise<void> {
  const engine = new Engine(path, { timeout: 5000 });
  try {
    await work(engine);
  } finally {
    engine.close();
  }
}

function loadInto(engine: Engine.Database): Load {
  engine.exec("PRAGMA auto_vacuum = FULL; PRAGMA foreign_keys = OFF; PRAGMA synchronous = OFF");
  const compiled = memoize((sql) => engine.prepare(sql));
  return async (statements) => {
    engine.exec("BEGIN");
    for (const statement of statements) {
      if (typeof statement === "string") engine.exec(statement);
      else compiled(statement.sql).run(statement.args);
    }
    engine.exec("COMMIT");
  };
}

/** In one read transaction, which holds up no writer. */
async function download(client: Client, engine: Engine.Database): Promise<void> {
  const reading = await client.transaction("read");
  const query: Query = async (sql, args = []) =>
    (await reading.execute({ sql, args })).rows.map((row) => Array.from(row, asValue));
  await copyTables(query, loadInto(engine)).finally(() => reading.close());
}

export function flushToDisk(path: string): void {
  const descriptor = openSync(path, "r+");
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** Copies the database as of one moment into a single new file. Writers are not held up. */
export async function snapshot(location: DatabaseLocation, copy: string): Promise<void> {
  writeFileSync(copy, "", { flag: "wx", mode: 0o600 });
  await (location.kind === "file"
    ? withEngine(location.path, (engine) => engine.exec(`VACUUM INTO '${copy.replaceAll("'", "''")}'`))
    : withClient(location, (client) => withEngine(copy, (engine) => download(client, engine))));
  flushToDisk(copy);
}

async function tablesOf(client: Client): Promise<string[]> {
  return (await client.execute(OURS)).rows.filter(({ type }) => type === "table").map(({ name }) => String(name));
}

/** Whether it holds nothing, or only what an upload that broke off left there. */
export async function isVacant(location: RemoteLocation): Promise<boolean> {
  const tables = await withClient(location, tablesOf);
  return tables.length === 0 || tables.includes(UNFINISHED_RESTORE);
}

/** Fills a vacant database from a file. That takes many transactions, and until the last no server will open it. */
export function upload(path: string, location: RemoteLocation, beforeOpening: () => void): Promise<void> {
  return withClient(location, async (client) => {
    const tables = await tablesOf(client);
    if (tables.length > 0 && !tables.includes(UNFINISHED_RESTORE)) throw new Error("it is no longer empty");
    await client.migrate([
      ...tables.map((name) => `DROP TABLE ${quoted(name)}`),
      `CREATE TABLE ${UNFINISHED_RESTORE} (at)`,
    ]);
    await withEngine(path, (engine) => {
      const query: Query = async (sql, args = []) =>
        (engine.prepare(sql).safeIntegers(true).raw(true).all(args) as unknown[][]).map((row) => row.map(asValue));
      return copyTables(query, (statements) => client.migrate(statements));
    });
    beforeOpening();
    await client.execute(`DROP TABLE ${UNFINISHED_RESTORE}`);
  });
}
