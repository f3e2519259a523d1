import { expect, test } from "vitest";
import { testRuntime } from "@/e2e/support/runtime";
import { approvePayee } from "./approved";
import { addTallies } from "@/lib/payments/limits/tallies";

test("a payee whose approval was never committed is not remembered as known", async () => {
  const { runtime } = await testRuntime();
  const { db, approvedPayees } = runtime;
  const approve = (payee: string) => db.write((tx) => approvePayee(runtime, tx, { payee, name: "" }, "owner"));
  const [lost] = await Promise.allSettled([
    approve("lost.example"),
    db.write(() => Promise.reject(new Error("This job rolls back"))),
    db.write(async (tx) => approvedPayees.within(tx)),
    // A null sum fails the commit that all four share.
    db.write(async (tx) => addTallies(tx, [{ name: "decided", bucket: 0, key: "0", micros: NaN, count: 1 }])),
  ]);
  await approve("kept.example");

  expect(lost.status).toBe("rejected");
  expect((await approvedPayees.read(db.read)).names()).toEqual(["kept.example"]);
});
