import type { ResultSet } from "@libsql/client";
import { DrizzleQueryError, is, Param, Placeholder, type Query } from "drizzle-orm";
import type { Sql } from "./sql";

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

type Statement<From extends Built> = Pick<From, "run" | "get" | "all">;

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
  const returning =
    (read: (result: ResultSet) => unknown) =>
    (values: Values = {}): Promise<unknown> => {
      const args = binders.map((bind) => bind(values)) as never[];
      return $client.execute({ sql, args }).then(read, (cause: Error) => {
        throw new DrizzleQueryError(sql, args, cause);
      });
    };
  return {
    run: returning((result) => result),
    get: returning(({ rows }) => built.mapGetResult(rows)),
    all: returning(({ rows }) => built.mapAllResult(rows)),
  } as Statement<From>;
}

/** Builds a query once for each connection. On the payment path, building costs more than running. */
export function prepared<From extends Built>(build: (sql: Sql) => From): (sql: Sql) => Statement<From> {
  const statements = new WeakMap<Sql, Statement<From>>();
  return (sql) => {
    const known = statements.get(sql);
    if (known) return known;
    const statement = statementOf(sql, build(sql));
    statements.set(sql, statement);
    return statement;
  };
}
