import type { ResultSet } from "@libsql/client";
import {
  and,
  DrizzleQueryError,
  eq,
  getTableColumns,
  getTableName,
  is,
  Param,
  Placeholder,
  type Query,
  sql,
  type SQL,
} from "drizzle-orm";
import type { SQLiteColumn, SQLiteTable } from "drizzle-orm/sqlite-core";
import { perObject } from "@/lib/core/memoize";
import { type Batched, batchedPerCommit } from "./commit-store";
import { type RowOf, storedColumns, type StoredRow } from "./seal";
import { allDone, type HotStatement, type Sql } from "./sql";

type Values = Record<string, unknown>;

/** What Drizzle's `.prepare()` returns, as far as it is used here. */
interface Built {
  getQuery(): Query;
  mapGetResult(rows: unknown): unknown;
  mapAllResult(rows: unknown): unknown;
  run(values?: Values): Promise<ResultSet>;
  get(values?: Values): Promise<unknown>;
  all(values?: Values): Promise<unknown>;
}

type Statement<From extends Built> = Pick<From, "run" | "get" | "all"> & {
  /** The three `Shortcuts`. On a local file, `send` is `run` and the others do nothing. */
  send(values: Values): Promise<unknown>;
  foresee(values: Values): void;
  peek(values: Values): Awaited<ReturnType<From["get"]>> | undefined;
};

function valueFor(values: Values, { name }: Placeholder): unknown {
  if (!(name in values)) throw new Error(`No value was given for the placeholder "${name}"`);
  return values[name];
}

function binderOf(parameter: unknown): (values: Values) => unknown {
  if (is(parameter, Placeholder)) return (values) => valueFor(values, parameter);
  if (!is(parameter, Param) || !is(parameter.value, Placeholder)) return () => parameter;
  const { value: placeholder, encoder } = parameter;
  return (values) => encoder.mapToDriverValue(valueFor(values, placeholder));
}

/**
 * Drizzle writes the SQL and maps the rows. Its own way of running them makes six promises a statement, and under
 * Next every promise in the process pays for async hooks.
 */
function statementOf<From extends Built>({ $client }: Sql, built: From): Statement<From> {
  const { sql, params } = built.getQuery();
  const binders = params.map(binderOf);
  const { shortcuts } = $client;
  const bound = (values: Values): HotStatement => ({
    sql,
    args: binders.map((bind) => bind(values)) as never[],
    isHot: true,
  });
  const returning =
    (read: (result: ResultSet) => unknown) =>
    (values: Values = {}): Promise<unknown> => {
      const statement = bound(values);
      return $client.execute(statement).then(read, (cause: Error) => {
        throw new DrizzleQueryError(sql, statement.args, cause);
      });
    };
  const run = returning((result) => result);
  return {
    run,
    get: returning(({ rows }) => built.mapGetResult(rows)),
    all: returning(({ rows }) => built.mapAllResult(rows)),
    send: shortcuts ? async (values) => shortcuts.send(bound(values)) : run,
    foresee: (values) => shortcuts?.foresee(bound(values)),
    peek(values) {
      const known = shortcuts?.peek(bound(values));
      return known && built.mapGetResult(known.rows);
    },
  } as Statement<From>;
}

/** Builds a query once for each connection. On the payment path, building costs more than running. */
export function prepared<From extends Built>(build: (sql: Sql) => { prepare(): From }): (sql: Sql) => Statement<From> {
  return perObject((sql) => statementOf(sql, build(sql).prepare()));
}

/** Each of these columns equals the placeholder that is named after it. */
export function matching<Table extends SQLiteTable>(
  table: Table,
  ...names: (keyof RowOf<Table> & string)[]
): SQL | undefined {
  return and(...names.map((name) => eq(getTableColumns(table)[name] as SQLiteColumn, sql.placeholder(name))));
}

/** A placeholder for each column, named after it, so that a prepared insert takes a whole row. */
export function placeholdersFor<Table extends SQLiteTable>(table: Table): Record<keyof StoredRow<Table>, Placeholder> {
  const entries = Object.keys(storedColumns(table)).map((name) => [name, sql.placeholder(name)]);
  return Object.fromEntries(entries);
}

/** A prepared statement that writes a whole row, replacing the one with the same key. */
export function upsertInto<Table extends SQLiteTable>(
  table: Table,
  key: SQLiteColumn,
): (db: Sql, row: RowOf<Table>) => Promise<unknown> {
  const others = Object.entries(getTableColumns(table)).filter(([, column]) => column !== key);
  const set = Object.fromEntries(others.map(([name, column]) => [name, sql`excluded.${sql.identifier(column.name)}`]));
  const query = prepared((db) =>
    db.insert<SQLiteTable>(table).values(placeholdersFor(table)).onConflictDoUpdate({ target: key, set }),
  );
  return (db, row) => query(db).run(row);
}

/** The same for a row that many jobs rewrite: only its last state in a commit is written. */
export function batchedUpsertInto<Table extends SQLiteTable>(table: Table, key: SQLiteColumn): Batched<RowOf<Table>> {
  const upsert = upsertInto(table, key);
  return batchedPerCommit(getTableName(table), (db, rows) => allDone(rows.map((row) => upsert(db, row))));
}
