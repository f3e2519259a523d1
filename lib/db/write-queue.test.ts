import { readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { eq } from "drizzle-orm";
import { expect, test } from "vitest";
import { scratchFolder, testStore } from "@/e2e/support/store";
import { isConstraintViolation } from "./connection";
import type { Database } from "./database";
import { meta } from "./schema/ledger";

const put = (db: Database, name: string) => db.write((tx) => tx.sql.insert(meta).values({ name, value: "0" }));
const names = async (db: Database) => (await db.read.select().from(meta)).map((row) => row.name).sort();

test("a job that throws rolls back alone", async () => {
  const { db } = await testStore();
  const failing = db.write(async (tx) => {
    await tx.sql.insert(meta).values({ name: "b", value: "" });
    throw new Error("changed my mind");
  });
  const results = await Promise.allSettled([put(db, "a"), failing, put(db, "c")]);
  expect(results.map((result) => result.status)).toEqual(["fulfilled", "rejected", "fulfilled"]);
  expect(await names(db)).toEqual(["a", "c"]);
});

test("a broken constraint leaves the cached statement and the connection healthy", async () => {
  const { db } = await testStore();
  const insert = (name: string) => db.write((tx) => tx.sql.insert(meta).values({ name, value: "" }).returning());
  await put(db, "a");
  expect(isConstraintViolation(await put(db, "a").catch((error) => error))).toBe(true);
  expect(isConstraintViolation(await insert("a").catch((error) => error))).toBe(true);
  await Promise.all([put(db, "b"), insert("c")]);
  expect(await names(db)).toEqual(["a", "b", "c"]);
});

test("two connections that fight for the lock lose no write", async () => {
  const first = await testStore();
  const second = await testStore(first.path);
  await put(first.db, "n");
  const increment = async (db: Database) => {
    for (let round = 0; round < 100; round++) {
      await db.write(async (tx) => {
        const row = await tx.sql.select().from(meta).get();
        await new Promise(setImmediate);
        await tx.sql
          .update(meta)
          .set({ value: String(Number(row!.value) + 1) })
          .where(eq(meta.name, "n"));
      });
    }
  };
  await Promise.all([increment(first.db), increment(second.db)]);
  expect(await second.db.read.select().from(meta)).toEqual([{ name: "n", value: "200" }]);
});

test("a deleted database refuses writes instead of acknowledging them", async () => {
  const { db, path } = await testStore();
  rmSync(path);
  await expect(put(db, "a")).rejects.toMatchObject({ code: "unavailable" });
});

test("a new database is private, and an unreadable one is left untouched", async () => {
  expect(statSync((await testStore()).path).mode & 0o777).toBe(0o600);
  const path = join(scratchFolder(), "broken.db");
  writeFileSync(path, "these are not the bytes of a database ".repeat(200));
  const before = readFileSync(path);
  await expect(testStore(path)).rejects.toThrow(/Cannot open the database .*broken\.db.*left untouched/);
  expect(readFileSync(path)).toEqual(before);
});
