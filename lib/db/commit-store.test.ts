import { expect, test } from "vitest";
import { testStore } from "@/e2e/support/store";
import { addTallies, readTallies, tallyWithin } from "@/lib/payments/limits/tallies";
import { cachedPerCommit } from "./commit-store";
import { tallies } from "./schema/payments";
import type { Sql, Tx } from "./sql";

const add = async (tx: Tx, micros: number) =>
  addTallies(tx, [{ name: "decided", bucket: 0, key: "0", micros, count: 1 }]);
const sum = async (db: Sql) => (await readTallies(db, "decided"))[0]?.micros ?? 0;
const sumWithin = (tx: Tx) => tallyWithin(tx, "decided", 0);

/** Each word of a job is a number to add, "read", "empty" or "fail". All the jobs share a commit. */
test.each([
  { jobs: ["1", "2", "4 8"], read: [], stored: 15 },
  { jobs: ["1", "2 fail", "4"], read: [], stored: 5 },
  { jobs: ["1", "2 read 4 read", "8 read"], read: [3, 7, 15], stored: 15 },
  { jobs: ["1", "2 read 4 fail", "read 8"], read: [3, 1], stored: 9 },
  { jobs: ["1", "read fail", "read fail"], read: [1, 1], stored: 1 },
  { jobs: ["1", "2 empty 4", "8"], read: [], stored: 12 },
  { jobs: ["1", "empty fail", "2"], read: [], stored: 3 },
])("$jobs reads $read and stores $stored, as if every write were made at once", async ({ jobs, read, stored }) => {
  const { db } = await testStore();
  const seen: number[] = [];
  const run = async (tx: Tx, job: string) => {
    for (const word of job.split(" ")) {
      if (word === "fail") throw new Error("changed my mind");
      if (word === "read") seen.push(await sumWithin(tx));
      else if (word === "empty") await tx.store.flushAll().then(() => tx.sql.delete(tallies));
      else await add(tx, Number(word));
    }
  };
  await Promise.allSettled(jobs.map((job) => db.write((tx) => run(tx, job))));
  await db.write((tx) => run(tx, "0"));
  expect({ read: seen, stored: await sum(db.read) }).toEqual({ read, stored });
});

test("when a batched write fails, its commit fails whole and leaves nothing for the next", async () => {
  const { db } = await testStore();
  const outcomes = await Promise.allSettled([db.write((tx) => add(tx, 1)), db.write((tx) => add(tx, NaN))]);
  expect(outcomes.map(({ status }) => status)).toEqual(["rejected", "rejected"]);
  await db.write((tx) => add(tx, 2));
  expect(await sum(db.read)).toBe(2);
});

test("a cached value is read once a commit, and a job that fails takes back what it set", async () => {
  const { db } = await testStore();
  const cached = cachedPerCommit<string>("word");
  let loads = 0;
  const read = async (tx: Tx) => cached.read(tx, "key", async () => `load ${++loads}`);
  const failing = async (tx: Tx) => {
    cached.set(tx, "key", "never committed");
    throw new Error("changed my mind");
  };
  const [first, , second] = await Promise.all([db.write(read), db.write(failing).catch(String), db.write(read)]);
  expect([first, second, await db.write(read)]).toEqual(["load 1", "load 1", "load 2"]);
});
