import { createClient } from "@libsql/client";
import { gt } from "drizzle-orm";
import { drizzle } from "drizzle-orm/libsql";
import { integer, sqliteTable } from "drizzle-orm/sqlite-core";
import { afterAll, beforeAll, expect, test } from "vitest";
import { readPage, walk } from "./paging";

const rows = sqliteTable("rows", { id: integer().primaryKey(), day: integer().notNull() });
const client = createClient({ url: ":memory:" });
const db = drizzle(client);
const byId = { by: rows.id, cursorOf: ({ id }: { id: number }) => id };
const ids = (items: { id: number }[]) => items.map(({ id }) => id);

beforeAll(async () => {
  await client.execute("create table rows (id integer primary key, day integer not null)");
  await db.insert(rows).values([0, 1, 2, 3, 4, 5].map((id) => ({ id, day: id % 2 })));
});
afterAll(() => client.close());

test.each([
  { keyset: { limit: 2 }, found: [0, 1], nextCursor: 1 },
  { keyset: { limit: 2, after: 0 }, found: [1, 2], nextCursor: 2 },
  { keyset: { limit: 2, after: 3 }, found: [4, 5], nextCursor: null },
  { keyset: { limit: 2, after: 5 }, found: [], nextCursor: null },
  { keyset: { limit: 2, after: 4, descending: true }, found: [3, 2], nextCursor: 2 },
])("the page of $keyset holds $found", async ({ keyset, found, nextCursor }) => {
  const page = await readPage(db.select().from(rows), { ...byId, ...keyset });
  expect([ids(page.items), page.nextCursor]).toEqual([found, nextCursor]);
});

test("a walk meets each matching row once, from where it is told to start", async () => {
  const pages = [];
  for await (const page of walk(db.select().from(rows), { ...byId, where: gt(rows.day, 0), after: 1, limit: 1 })) {
    pages.push(ids(page));
  }
  expect(pages).toEqual([[3], [5]]);
});

test("a key of two columns loses no row among ties in the first", async () => {
  const all = walk(db.select().from(rows), {
    by: [rows.day, rows.id],
    cursorOf: ({ day, id }) => [day, id],
    descending: true,
    limit: 2,
  });
  const found = [];
  for await (const page of all) found.push(...ids(page));
  expect(found).toEqual([5, 3, 1, 4, 2, 0]);
});

test("a later page seeks in the index", async () => {
  const statements: { sql: string; args: never[] }[] = [];
  const logged = drizzle(client, { logger: { logQuery: (sql, args) => statements.push({ sql, args: args as [] }) } });
  await readPage(logged.select().from(rows), { ...byId, after: 3, limit: 2 });
  const plan = await client.execute({ ...statements[0]!, sql: `explain query plan ${statements[0]!.sql}` });
  expect(plan.rows.map(({ detail }) => detail)).toEqual([expect.stringMatching(/^SEARCH .*rowid>\?/)]);
});
