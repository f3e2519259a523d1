import { closeSync, mkdirSync, openSync } from "node:fs";
import { dirname } from "node:path";
import Engine from "libsql";
import { memoize } from "@/lib/core/memoize";
import type { Records } from "./records";

interface Filing {
  /** The one value that a record is looked up by, such as its request id. */
  key?: string;
  /** What a list of them is filtered by, such as a transfer's beneficiary. */
  owner?: string;
  at: number;
}

type Search = Omit<Filing, "at"> & { from?: number; to?: number };

const SCHEMA = `
  PRAGMA journal_mode = WAL;
  PRAGMA synchronous = NORMAL;
  CREATE TABLE IF NOT EXISTS records (kind TEXT, id TEXT, key TEXT, owner TEXT, at INTEGER, body TEXT, UNIQUE (kind, id));
  CREATE INDEX IF NOT EXISTS by_key ON records (kind, key);
  CREATE INDEX IF NOT EXISTS by_owner ON records (kind, owner);
`;

/** The simulated bank's own file. It outlives a restart, is shared by processes, and owes nothing to Tripwire's tables. */
export class Books {
  private opened: Engine.Database | undefined;
  private readonly statement = memoize((sql) => this.engine.prepare(sql));

  constructor(private readonly path: string) {}

  /** Opened on first use, so a server that pays no invoice makes no file. */
  private get engine(): Engine.Database {
    if (this.opened) return this.opened;
    mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 });
    closeSync(openSync(this.path, "a", 0o600));
    const engine = new Engine(this.path, { timeout: 5000 });
    engine.exec(SCHEMA);
    return (this.opened = engine);
  }

  atomically<Result>(work: () => Result): Result {
    return this.engine.inTransaction ? work() : this.engine.transaction(work).immediate();
  }

  get<Kind extends keyof Records>(kind: Kind, id: string): Records[Kind] | undefined {
    return this.select<Records[Kind]>("kind = ? AND id = ?", [kind, id])[0];
  }

  /** Oldest first. */
  list<Kind extends keyof Records>(kind: Kind, search: Search = {}): Records[Kind][] {
    const { key, owner, from = 0, to = Number.MAX_SAFE_INTEGER } = search;
    const filters = Object.entries({ key, owner }).filter(([, value]) => value !== undefined);
    const where = ["kind = ? AND at BETWEEN ? AND ?", ...filters.map(([column]) => `${column} = ?`)].join(" AND ");
    return this.select(where, [kind, from, to, ...filters.map(([, value]) => value)]);
  }

  /** A record that exists keeps its filing and takes the new body. */
  put<Kind extends keyof Records>(kind: Kind, id: string, body: Records[Kind], filing: Filing = { at: 0 }): void {
    const values = [kind, id, filing.key ?? null, filing.owner ?? null, filing.at, JSON.stringify(body)];
    const upsert = "INSERT INTO records VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET body = excluded.body";
    this.statement(upsert).run(values);
  }

  remove(kind: keyof Records, id: string): void {
    this.statement("DELETE FROM records WHERE kind = ? AND id = ?").run([kind, id]);
  }

  clear(): void {
    this.engine.exec("DELETE FROM records");
  }

  close(): void {
    this.opened?.close();
  }

  private select<Body>(where: string, values: unknown[]): Body[] {
    const rows = this.statement(`SELECT body FROM records WHERE ${where} ORDER BY rowid`).all(values);
    return (rows as { body: string }[]).map(({ body }) => JSON.parse(body) as Body);
  }
}
