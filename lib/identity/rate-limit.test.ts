import { expect, test } from "vitest";
import { testStore } from "@/e2e/support/store";
import { MINUTE, SECOND } from "@/lib/core/time";
import { rateLimits } from "@/lib/db/schema/identity";
import { forgetLapsedWindows, spendAttempt } from "./rate-limit";

const rule = { key: "intents:a", limit: 3, windowMs: MINUTE };

test("two connections to one database share a limit, however many attempts come at once", async () => {
  const first = await testStore();
  const second = await testStore(first.path);
  const attempts = Array.from({ length: 40 }, (_, n) =>
    (n % 2 ? first : second).db.write((tx) => spendAttempt(tx, rule)),
  );
  const outcomes = await Promise.allSettled(attempts);
  expect(outcomes.filter(({ status }) => status === "fulfilled")).toHaveLength(3);
});

test("a refusal says how long to wait, spares other keys, and ends with its window", async () => {
  const { db, clock } = await testStore();
  const spend = (key = rule.key) => db.write((tx) => spendAttempt(tx, { ...rule, key }));
  await Promise.all([spend(), spend(), spend()]);
  clock.advance(59 * SECOND);
  await expect(spend()).rejects.toMatchObject({ code: "rate_limited", extras: { retryAfterSeconds: 1 } });
  await spend("intents:b");
  clock.advance(SECOND);
  await Promise.all([spend(), spend(), spend()]);
  await expect(spend()).rejects.toMatchObject({ extras: { retryAfterSeconds: 60 } });
});

test("a limit of zero is off", async () => {
  const { db } = await testStore();
  await expect(db.write((tx) => spendAttempt(tx, { ...rule, limit: 0 }))).resolves.toBeUndefined();
});

test("only lapsed windows under the prefix are forgotten", async () => {
  const { db, clock } = await testStore();
  const spend = (key: string) => db.write((tx) => spendAttempt(tx, { ...rule, key }));
  await Promise.all([spend("guess:old"), spend("intents:old")]);
  clock.advance(MINUTE);
  await spend("guess:new");
  await db.write((tx) => forgetLapsedWindows(tx, "guess:"));
  expect((await db.read.select().from(rateLimits)).map(({ key }) => key).sort()).toEqual(["guess:new", "intents:old"]);
});
