import { allDone, type Awaitable, type Sql, type Tx } from "./sql";

/** One kind of value in the store. It goes by name, because Next loads several copies of the module that declares it. */
interface Shelf<Value> {
  name: string;
  /** Given for values that are owed to the database. */
  write?(sql: Sql, values: Value[]): Promise<unknown>;
}

/**
 * What the jobs of one commit share while the write lock is held: rows already read, and writes put off until the
 * commit. A job that rolls back takes its changes here with it.
 */
export class CommitStore {
  private readonly shelves = new Map<string, { shelf: Shelf<unknown>; values: Map<string, unknown> }>();
  private undo: (() => void)[] = [];

  constructor(private readonly sql: Sql) {}

  values<Value>(shelf: Shelf<Value>): ReadonlyMap<string, Value> {
    if (!this.shelves.has(shelf.name)) this.shelves.set(shelf.name, { shelf, values: new Map() });
    return this.shelves.get(shelf.name)?.values as Map<string, Value>;
  }

  set<Value>(shelf: Shelf<Value>, key: string, value: Value): void {
    this.journalled(shelf, key).set(key, value);
  }

  delete(shelf: Shelf<unknown>, key: string): void {
    this.journalled(shelf, key).delete(key);
  }

  /** Writes what a shelf owes, and empties it. The statements are issued before this first waits. */
  flush<Value>(shelf: Shelf<Value>): Promise<unknown> | undefined {
    const entries = [...this.values(shelf)];
    for (const [key] of entries) this.delete(shelf, key);
    const owed = entries.map(([, value]) => value);
    return owed.length > 0 ? shelf.write?.(this.sql, owed) : undefined;
  }

  /** Writes all that is owed and forgets all that was read. A job that rewrites whole tables calls it first. */
  async flushAll(): Promise<void> {
    await allDone([...this.shelves.values()].map(({ shelf }) => this.flush(shelf)));
  }

  endJob(outcome: "kept" | "rolled_back"): void {
    if (outcome === "rolled_back") for (const undo of this.undo.reverse()) undo();
    this.undo = [];
  }

  private journalled<Value>(shelf: Shelf<Value>, key: string): Map<string, Value> {
    const values = this.values(shelf) as Map<string, Value>;
    const [had, earlier] = [values.has(key), values.get(key) as Value];
    this.undo.push(() => (had ? values.set(key, earlier) : values.delete(key)));
    return values;
  }
}

export interface Cached<Value> {
  read(tx: Tx, key: string, load: () => Promise<Value>): Awaitable<Value>;
  peek(tx: Tx, key: string): Value | undefined;
  set(tx: Tx, key: string, value: Value): void;
  forget(tx: Tx, key: string): void;
}

/** Values read once for all the jobs of a commit. Whoever changes the row behind one sets or forgets it. */
export function cachedPerCommit<Value>(name: string): Cached<Value> {
  const shelf: Shelf<Value> = { name };
  return {
    read({ store }, key, load) {
      const values = store.values(shelf);
      if (values.has(key)) return values.get(key) as Value;
      return load().then((value) => {
        // Another part of this job may have set a newer value while this one was being read.
        if (!values.has(key)) store.set(shelf, key, value);
        return values.get(key) as Value;
      });
    },
    peek: ({ store }, key) => store.values(shelf).get(key),
    set: ({ store }, key, value) => store.set(shelf, key, value),
    forget: ({ store }, key) => store.delete(shelf, key),
  };
}

export interface Batched<Change> {
  add(tx: Tx, key: string, change: Change): void;
  /** Comes before any query, inside a job, that must see the changes. */
  flush(tx: Tx): Promise<unknown> | undefined;
}

/** Writes that wait for the commit, so that thirty payments move a total with one statement. The last change to a key wins, unless `merge` is given. */
export function batchedPerCommit<Change>(
  name: string,
  write: (sql: Sql, changes: Change[]) => Promise<unknown>,
  merge = (_earlier: Change, later: Change): Change => later,
): Batched<Change> {
  const shelf: Shelf<Change> = { name, write };
  return {
    add({ store }, key, change) {
      const earlier = store.values(shelf).get(key);
      store.set(shelf, key, earlier === undefined ? change : merge(earlier, change));
    },
    flush: ({ store }) => store.flush(shelf),
  };
}
