import { expect, test } from "vitest";
import { scriptedChecker, scriptedPanel, scriptedRail, verdict } from "@/e2e/support/ports";
import { type TestRuntime, testRuntime } from "@/e2e/support/runtime";
import { SECOND } from "@/lib/core/time";
import { demoPolicy } from "@/lib/ladder/demo-policy";
import { parsePolicy } from "@/lib/ladder/policy";
import { addVersion } from "@/lib/policy/versions";
import { halt, resume, writeHaltFile } from "@/lib/safety/halt";

function changePolicy({ runtime }: TestRuntime, changes: object) {
  const policy = parsePolicy({ ...demoPolicy(), ...changes });
  return runtime.db.write((tx) =>
    addVersion(tx, runtime.ledger, { source: "applied", by: "owner", policy, sentences: {} }),
  );
}

/** A $50 payment whose panel passes it once `release` is called. */
async function atThePanel() {
  let passed = false;
  const { panel } = scriptedPanel(() => (passed ? verdict("pass") : undefined));
  const { rail, sent } = scriptedRail();
  const world = await testRuntime({ ports: { panel, rail } });
  const { id } = await world.pay({ amountUsd: 50 });
  const release = async () => {
    passed = true;
    await world.settle(SECOND);
    return world.receipt(id);
  };
  return { world, id, sent, release };
}

test.each([
  [{ allowanceUsd: 50, perPaymentCapUsd: 50 }, "approved"],
  [{ allowanceUsd: 49, perPaymentCapUsd: 49 }, "over_payment_cap"],
  [{ knownPayees: [], denyList: ["searchapi.example"] }, "payee_denied"],
  [{ budgets: [{ per: "day", maxUsd: 50, maxCount: 1 }] }, "approved"],
  [{ budgets: [{ per: "day", maxUsd: 49.99 }] }, "over_budget"],
  [{ ownerMinUsd: 50 }, "pending_human"],
])("the policy is read again before paying: %j", async (changes, ending) => {
  const { world, sent, release } = await atThePanel();
  await changePolicy(world, changes);
  const { code, status } = await release();
  expect([code ?? status, sent.length]).toEqual([ending, ending === "approved" ? 1 : 0]);
});

test.each(["database", "file"])(
  "a halt in the %s parks a passed payment, which is judged again on resume",
  async (where) => {
    const { world, id, sent, release } = await atThePanel();
    if (where === "file") writeHaltFile(world.runtime.haltFile);
    else await halt(world.runtime, "owner");
    expect([(await release()).status, sent.length]).toEqual(["pending_network", 0]);
    await changePolicy(world, { ownerMinUsd: 50 });
    await resume(world.runtime, "owner");
    await world.settle();
    expect((await world.answer(id, "approved")).status).toBe("approved");
    expect(sent).toHaveLength(1);
  },
);

test("a halt stops the next paid check too", async () => {
  const { panel, seen } = scriptedPanel(() => verdict("pass"));
  const { checker } = scriptedChecker(async () => (await halt(world.runtime, "owner"), verdict("pass")));
  const world: TestRuntime = await testRuntime({ ports: { checker, panel } });
  const { id } = await world.pay({ amountUsd: 25 });
  expect(seen).toEqual([]);
  await resume(world.runtime, "owner");
  await world.settle();
  expect((await world.receipt(id)).status).toBe("approved");
});
