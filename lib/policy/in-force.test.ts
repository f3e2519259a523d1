import { expect, test } from "vitest";
import { testRuntime } from "@/e2e/support/runtime";
import type { Tx } from "@/lib/db/sql";
import { demoPolicy } from "@/lib/ladder/demo-policy";
import { addVersion } from "./versions";

test("a version that was rolled back is not mistaken for the next one of its number", async () => {
  const { runtime, clock } = await testRuntime();
  const allow = (tx: Tx, allowanceUsd: number) =>
    addVersion(tx, runtime.ledger, {
      source: "applied",
      by: "owner",
      policy: { ...demoPolicy(), allowanceUsd },
      sentences: {},
    });
  const lost = runtime.db.write(async (tx) => {
    await allow(tx, 9000);
    await runtime.rules.within(tx);
    throw new Error("rolled back");
  });
  await expect(lost).rejects.toThrow("rolled back");
  clock.advance(1);
  await runtime.db.write((tx) => allow(tx, 80));
  expect((await runtime.rules.read(runtime.db.read)).policy.allowanceUsd).toBe(80);
});

test("a version stored before a field existed is judged with that field's default", async () => {
  const { runtime, pay } = await testRuntime();
  const policy = { ...demoPolicy(), budgets: undefined as never };
  await runtime.db.write((tx) =>
    addVersion(tx, runtime.ledger, { source: "applied", by: "owner", policy, sentences: {} }),
  );
  expect(await pay()).toMatchObject({ status: "approved", policyVersion: 2 });
});
