import { type TestRuntime, testRuntime } from "@/e2e/support/runtime";
import { createMockChecker } from "@/lib/adapters/mocks/checker";
import { createMockRail } from "@/lib/adapters/mocks/rail";
import { MINUTE } from "@/lib/core/time";
import type { Finding } from "@/lib/ladder/codes";
import type { Rail } from "@/lib/payments/rail";
import { codeStep, withDetails } from "@/lib/payments/state/payment";
import { requirePayment } from "@/lib/payments/state/rows";
import { expect, test } from "vitest";
import { receiptOf } from "./receipt";
import type { Step } from "./schema";

const OTHER = { agentId: "ops-agent" };

/** The owner's receipt must hold each secret, or its absence from the agent's would prove nothing. */
async function expectWithheld({ runtime }: TestRuntime, id: string, code: string, secrets: string[]) {
  const payment = await requirePayment(runtime.db.read, id);
  const [owner, agent] = (["owner", "agent"] as const).map((who) => JSON.stringify(receiptOf(payment, who)));
  expect(agent).toContain(code);
  for (const secret of secrets) {
    expect(owner).toContain(secret);
    expect(agent).not.toContain(secret);
  }
}

test("a duplicate names neither the other payment nor its time, even when a real check quotes it", async () => {
  const mock = createMockChecker();
  const check: typeof mock.check = async (subject) => ({
    ...(await mock.check(subject)),
    reasons: subject.flags.map(({ reason }) => reason.toUpperCase()),
  });
  const world = await testRuntime({ ports: { checker: { ...mock, mode: "live", check } } });
  const first = await world.pay({ ...OTHER, amountUsd: 7 });
  await world.settle(17 * MINUTE);
  const { id } = await world.pay({ amountUsd: 7 });
  await expectWithheld(world, id, "duplicate_charge", [first.id, "17 min", "17 MIN"]);
});

test("a split shows neither the others' sum nor the payment whose review it shared", async () => {
  const world = await testRuntime();
  await world.pay({ ...OTHER, amountUsd: 10 });
  const lead = await world.pay({ ...OTHER, amountUsd: 10.5 });
  const { id } = await world.pay({ amountUsd: 2 });
  await world.answer(lead.id, "declined");
  await expectWithheld(world, id, "split_payment", [lead.id, "$22.50", "3 unreviewed"]);
});

test("an unusual amount does not say what the payee usually gets", async () => {
  const world = await testRuntime();
  for (const amountUsd of [1.11, 1.22, 1.33]) await world.pay({ ...OTHER, amountUsd });
  const { id } = await world.pay({ amountUsd: 9 });
  await expectWithheld(world, id, "unusual_amount", ["$1.22", "$1.33"]);
});

test("a repeat of an unconfirmed payment does not name it", async () => {
  const rail: Rail = { ...createMockRail(), resendIsSafe: false, send: async () => ({ state: "unknown" }) };
  const world = await testRuntime({ ports: { rail } });
  const first = await world.pay(OTHER);
  await expectWithheld(world, (await world.pay()).id, "repeat_of_unknown", [first.id]);
});

test("a reason is withheld for its code, whatever its words, and the step's other reasons stay", async () => {
  const world = await testRuntime();
  const payment = await requirePayment(world.runtime.db.read, (await world.pay()).id);
  const findings: Finding[] = [
    { code: "lesson_ask", reason: "Ask before renewing pi_plan." },
    { code: "similar_invoice", reason: "Reworded: see INV-7.", evidence: { reference: "INV-7" } },
  ];
  const [step] = receiptOf(withDetails(payment, { steps: [codeStep("Code rules", findings, 0)] }), "agent").steps;
  expect(step?.reasons).toEqual(["Ask before renewing pi_plan.", expect.stringContaining("an invoice much like this")]);
  expect(JSON.stringify(step)).not.toContain("INV-7");
});

test("a step that 0.1.0 stored, with its codes and reasons in different orders, shows none of its words", async () => {
  const world = await testRuntime();
  const payment = await requirePayment(world.runtime.db.read, (await world.pay()).id);
  const stored: Step = {
    ...codeStep("Code rules", [], 0),
    outcome: "block",
    codes: ["payee_denied", "unusual_amount"],
    reasons: ["$9.00 is far too much for shop.example: it usually gets $1.22.", "Its wallet is on the deny list."],
  };
  expect(receiptOf(withDetails(payment, { steps: [stored] }), "agent").steps).toMatchObject([
    {
      codes: stored.codes,
      reasons: ["Only the owner sees its other reasons.", "The amount is far too much for this payee."],
    },
  ]);
});
