import { describe, expect, test } from "vitest";
import { payoutWorld, PAYEES, REASON } from "@/e2e/support/payouts";
import { scriptedRail } from "@/e2e/support/ports";
import { enrol } from "@/e2e/support/routes";
import { testRuntime, type TestRuntimeOptions } from "@/e2e/support/runtime";
import { member, ROOMY, TEAM_ENV, teamOn } from "@/e2e/support/team";
import { DAY, SECOND } from "@/lib/core/time";
import { resetDemo } from "@/lib/demo/reset";
import { COMMAND_LINE } from "@/lib/identity/invitations";
import { resetPasskeys } from "@/lib/identity/passkeys";
import type { StepUp, StepUpAnswer } from "@/lib/payments/ports";
import { applyPreview } from "@/lib/policy/previews";
import { previewPolicy } from "@/lib/policy/proposals";
import { liftQuorum } from "@/lib/policy/versions";
import { verifyLedger } from "@/lib/reports/verify";
import { cancel, decline, stepUp } from "./decisions";
import { deletePasskey, postInvitation } from "./passkeys";
import { deleteSupplier, postInvoice, postSupplier } from "./payouts/board";
import { postApproveReplacement, postReplace, postReviewReplacement } from "./payouts/incidents";
import { deletePerson, getPeople, patchPerson, postConfirmation, postNewInvitation } from "./people";
import { postPolicyApply, postPolicyCompile, postPolicyPreview, postShadow } from "./policy";
import { getProposals, postProposalApproval, postProposalDecline } from "./proposals";
import { haltAll, resumeAll } from "./safety";

const TWO_FROM_500 = [{ fromUsd: 500, count: 2 }];

/** An owner and an approver up to $1,000, who must both approve from $500. */
async function pair({ policy, ports }: TestRuntimeOptions = {}) {
  const { rail, sent } = scriptedRail();
  const world = await testRuntime({ env: TEAM_ENV, policy: { ...ROOMY, ...policy }, ports: { rail, ...ports } });
  const team = await teamOn(world.runtime);
  const approver = await team.add("First approver", "approver", 1000);
  await team.setApprovals(TWO_FROM_500);
  const statusOf = async (id: string) => (await world.settle(), (await world.receipt(id)).status);
  const codeOf = async (id: string): Promise<string> =>
    (await team.owner.call(getPeople)).body.people.find((person: { id: string }) => person.id === id).checkCode;
  return { ...world, ...team, approver, sent, statusOf, codeOf };
}

describe("a payment above the line", () => {
  test("counts one person once, whatever they sign with, and is paid on a second person's word", async () => {
    const { owner, approver, pay, statusOf, receipt, sent } = await pair();
    const { id, approval } = await pay({ amountUsd: 500 });
    expect(approval).toMatchObject({ needed: 2 });

    await owner.approve(id);
    expect((await owner.approve(id)).body.error).toContain("already. It needs 1 more person");
    const laptop = member("owner", owner.call, await enrol(owner.call, owner.device));
    expect((await laptop.approve(id)).status).toBe(409);
    expect((await approver.approve(id, { terms: "what another payment showed" })).status).toBe(409);
    expect([await statusOf(id), sent.length]).toEqual(["pending_human", 0]);

    await approver.approve(id);
    expect([await statusOf(id), sent.length]).toEqual(["approved", 1]);
    expect((await receipt(id)).approvals).toMatchObject([{ personId: "owner" }, { personId: approver.id }]);
  });

  test("is paid once when three answers race, and ended by one decline", async () => {
    const { owner, approver, add, pay, statusOf, receipt, sent, setApprovals, runtime } = await pair();
    await liftQuorum(runtime, COMMAND_LINE);
    const people = [owner, approver, await add("Second approver", "approver")];
    await setApprovals(TWO_FROM_500);
    const { id } = await pay({ amountUsd: 600 });
    const calls = await Promise.all(people.map(({ signed }) => signed(stepUp, { id, json: { answer: "approved" } })));
    const replies = await Promise.all(people.map(({ call }, index) => call(stepUp, calls[index])));
    expect(replies.map(({ status }) => status).sort()).toEqual([200, 200, 409]);
    expect([await statusOf(id), sent.length]).toEqual(["approved", 1]);

    const next = await pay({ amountUsd: 700 });
    await owner.approve(next.id);
    await approver.send(decline, { id: next.id });
    expect((await people[2]!.approve(next.id)).status).toBe(409);
    expect(await receipt(next.id)).toMatchObject({ code: "declined", approvals: [{}, { answer: "declined" }] });
  });

  test("loses the approval of someone who is removed or limited, even while it waits out a halt", async () => {
    const { runtime, owner, approver, pay, statusOf, receipt, sent } = await pair();
    const [limited, parked] = [await pay({ amountUsd: 900 }), await pay({ amountUsd: 600 })];
    await approver.approve(limited.id);
    await owner.send(patchPerson, { id: approver.id, json: { limitUsd: 800 } });
    expect((await receipt(limited.id)).approvals).toEqual([]);

    await owner.send(haltAll);
    await approver.approve(parked.id);
    await owner.approve(parked.id);
    expect(await statusOf(parked.id)).not.toBe("pending_human");
    await owner.send(deletePerson, { id: approver.id });
    await owner.send(resumeAll);
    expect(await statusOf(parked.id)).toBe("pending_human");
    await owner.approve(parked.id);
    expect([await statusOf(parked.id), sent.length]).toEqual(["pending_human", 0]);
    expect((await owner.call(getPeople)).body.shortfalls).toEqual([
      "Payments from $500.00 need 2 people, and only 1 can approve them.",
    ]);
    expect(await verifyLedger(runtime)).toMatchObject({ ok: true });
  });

  test("meets a quorum that was set after one person had passed it", async () => {
    const { owner, pay, statusOf, receipt, setApprovals } = await pair({ policy: { ownerMinUsd: 10 } });
    const { id } = await pay({ amountUsd: 100 });
    await owner.send(haltAll);
    await owner.approve(id);
    await setApprovals([{ fromUsd: 50, count: 2 }]);
    await owner.send(resumeAll);
    await statusOf(id);
    expect(await receipt(id)).toMatchObject({ status: "pending_human", approval: { needed: 2 } });
  });

  test("is not let through by a grant, or by the approval of a sibling", async () => {
    const { owner, pay, statusOf } = await pair({ policy: { ownerMinUsd: 10 } });
    const [large, small] = [await pay({ amountUsd: 600 }), await pay({ amountUsd: 20 })];
    expect((await owner.approve(large.id, { dailyGrantUsd: 5000 })).status).toBe(409);
    await owner.approve(small.id, { dailyGrantUsd: 5000 });
    expect([await statusOf(small.id), await statusOf(large.id)]).toEqual(["approved", "pending_human"]);
    expect(await pay({ amountUsd: 30 })).toMatchObject({ status: "approved" });
    expect(await pay({ amountUsd: 700 })).toMatchObject({ approval: { needed: 2 } });
  });

  test("cannot be split, not even behind a part that waits and is then cancelled", async () => {
    const { owner, approver, pay, settle } = await pair();
    const needed = async (amountUsd: number, agentId = "one") => (await pay({ amountUsd, agentId })).approval?.needed;
    expect(await needed(499)).toBeUndefined();
    const decoy = await pay({ amountUsd: 2 });
    expect([decoy.approval?.needed, await needed(498, "another")]).toEqual([2, 2]);
    await owner.send(cancel, { id: decoy.id });

    const last = await pay({ amountUsd: 3 });
    for (const person of [owner, approver]) await person.approve(last.id);
    await settle();
    expect([await needed(400), await needed(99)]).toEqual([undefined, 2]);
    await settle(DAY);
    expect(await needed(450)).toBeUndefined();
  });

  test.each([
    ["to the day's sum", {}, 499],
    ["under a part that one person approved", { ownerMinUsd: 100 }, 450],
  ])("cannot be split by lowering the line %s", async (_, policy, fromUsd) => {
    const { owner, pay, statusOf, setApprovals } = await pair({ policy });
    const first = await pay({ amountUsd: 499 });
    await owner.approve(first.id);
    expect(await statusOf(first.id)).toBe("approved");
    expect((await setApprovals([{ fromUsd, count: 2 }])).status).toBe(200);
    expect((await pay({ amountUsd: 300 })).approval?.needed).toBe(2);
  });

  test("asks once for the day's sum after its line was lowered, and not again until the next multiple", async () => {
    const { owner, approver, pay, settle, setApprovals } = await pair();
    await pay({ amountUsd: 470 });
    await setApprovals([{ fromUsd: 50, count: 2 }]);
    const { id, approval } = await pay({ amountUsd: 10 });
    for (const person of [owner, approver]) await person.approve(id);
    await settle();
    const later = [await pay({ amountUsd: 19 }), await pay({ amountUsd: 1 })];
    expect([approval, ...later.map((paid) => paid.approval)].map((asked) => asked?.needed)).toEqual([2, undefined, 2]);
  });

  test("goes to the wallet's own step-up after the quorum, and that counts as nobody", async () => {
    const wallet = { opened: 0, answer: { state: "pending" } as StepUpAnswer };
    const stepUpPort: StepUp = {
      name: "Wallet",
      mode: "live",
      pollIntervalMs: SECOND,
      open: async () => ({ requestId: `r${++wallet.opened}`, approvalUrl: "https://wallet.example", expiresAt: 9e15 }),
      check: async () => wallet.answer,
    };
    const { owner, approver, pay, settle, receipt, statusOf } = await pair({ ports: { stepUp: stepUpPort } });
    const { id } = await pay({ amountUsd: 600 });
    await owner.approve(id);
    expect([await statusOf(id), wallet.opened]).toEqual(["pending_human", 0]);
    await approver.approve(id);
    expect([await statusOf(id), wallet.opened]).toEqual(["pending_human", 1]);

    wallet.answer = { state: "approved", sessionId: "s1" };
    await settle(10 * SECOND);
    expect(await receipt(id)).toMatchObject({ status: "approved", approvals: [{}, {}] });
  });
});

test("a wallet's own answer is recorded as the wallet's, and as no person's", async () => {
  const stepUpPort: StepUp = {
    name: "Kite",
    mode: "live",
    pollIntervalMs: SECOND,
    open: async () => ({ requestId: "r1", approvalUrl: "https://wallet.example", expiresAt: 9e15 }),
    check: async () => ({ state: "approved", sessionId: "s1" }),
  };
  const { pay, settle, receipt } = await pair({ policy: { ownerMinUsd: 10 }, ports: { stepUp: stepUpPort } });
  const { id } = await pay({ amountUsd: 20 });
  await settle(10 * SECOND);
  const { approvals, steps } = await receipt(id);
  expect(approvals).toMatchObject([{ personId: "wallet", name: "Kite", answer: "approved" }]);
  expect(steps.at(-1)).toMatchObject({
    reasons: ["The wallet's holder approved it (Kite)."],
    detail: { by: "wallet" },
  });
});

test("a change lapses when the owner who asked for it is demoted", async () => {
  const { runtime, owner, approver, add, setApprovals } = await pair();
  await liftQuorum(runtime, COMMAND_LINE);
  const second = await add("Second owner", "owner");
  await setApprovals(TWO_FROM_500);
  const { proposal } = (await second.send(patchPerson, { id: approver.id, json: { role: "owner" } })).body;
  await owner.send(patchPerson, { id: second.id, json: { role: "approver" } });
  expect((await owner.call(getProposals)).body.proposals).toEqual([]);
  expect((await approver.send(postProposalApproval, { id: proposal.id })).status).toBe(404);
});

describe("one person alone", () => {
  test("cannot lower the quorum by any way of changing the policy, and two can", async () => {
    const { runtime, owner, approver, apply, policy, setApprovals } = await pair();
    const without = { ...(await policy()), approvals: undefined };
    const english = await owner.call(postPolicyCompile, { json: { text: "Payments over $500 need one approver." } });
    await owner.call(postShadow, {
      json: { id: (await owner.call(postPolicyPreview, { json: { policy: without } })).body.id },
    });
    const replies = [
      await setApprovals([{ fromUsd: 500.01, count: 2 }]),
      await owner.send(postPolicyApply, { json: { id: english.body.id } }),
      await apply({ policy: without }),
      await apply({ remove: "approvals/500" }),
      await apply({ restore: 1 }),
      await apply({ shadow: true }),
    ];
    expect(replies.map(({ status, body }) => [status, body.proposal.approvals.length])).toEqual(
      Array(6).fill([202, 1]),
    );
    await expect(applyPreview(runtime, await previewPolicy(runtime, without, []), COMMAND_LINE)).rejects.toThrow(
      "lift-quorum",
    );
    expect((await policy()).approvals).toEqual(TWO_FROM_500);

    const [raised, lowered, removed] = replies.map(({ body }) => ({ id: body.proposal.id as string }));
    await approver.send(postProposalDecline, lowered);
    expect((await approver.send(postProposalApproval, lowered)).status).toBe(404);
    expect((await approver.send(postProposalApproval, raised)).status).toBe(200);
    expect((await policy()).approvals).toEqual([{ fromUsd: 500.01, count: 2 }]);
    expect((await approver.send(postProposalApproval, removed)).body.code).toBe("stale");
    expect((await owner.call(getProposals)).body.proposals).toEqual([]);
    await resetDemo(runtime, "owner");
    expect((await policy()).approvals).toHaveLength(1);
    expect(await verifyLedger(runtime)).toMatchObject({ ok: true });
  });

  test("cannot lower it by editing the policy file, and the server's command line can", async () => {
    const { folder } = await testRuntime({ env: TEAM_ENV, policy: { approvals: TWO_FROM_500 } });
    const { runtime } = await testRuntime({ env: TEAM_ENV, policy: {}, folder });
    const approvals = async () => (await runtime.rules.read(runtime.db.read)).policy.approvals;
    expect(await approvals()).toEqual(TWO_FROM_500);
    expect(runtime.notices.join()).toContain("Lowering a quorum takes that quorum");
    await liftQuorum(runtime, COMMAND_LINE);
    expect(await approvals()).toBeUndefined();
  });

  test("gains no voice by using a link made for someone else", async () => {
    const { owner, approver, add, join, pay, statusOf, codeOf } = await pair();
    const { id } = await pay({ amountUsd: 600 });
    await owner.approve(id);

    const puppet = await add("Newcomer", "owner");
    expect((await puppet.approve(id)).status).toBe(403);
    const confirming = { id: puppet.id, json: { checkCode: await codeOf(puppet.id) } };
    expect((await owner.send(postConfirmation, confirming)).status).toBe(202);
    expect((await puppet.send(postConfirmation, confirming)).status).toBe(403);
    expect((await approver.send(postConfirmation, { id: puppet.id, json: { checkCode: "0000-0000" } })).status).toBe(
      409,
    );
    expect(await statusOf(id)).toBe("pending_human");
    expect((await approver.send(postConfirmation, confirming)).body).toMatchObject({ status: "active" });

    const impostor = await join((await owner.send(postNewInvitation, { id: approver.id })).body.inviteUrl);
    expect((await impostor.approve(id)).status).toBe(403);
    await puppet.approve(id);
    expect(await statusOf(id)).toBe("approved");
  });

  test.each(["approver", "viewer"] as const)(
    "gains none by joining as a new %s and passing on a link for a second device",
    async (role) => {
      const { owner, approver, add, join, pay, statusOf, codeOf } = await pair();
      const shadow = await add("Newcomer", role);
      const newcomer = await join((await shadow.send(postInvitation)).body.url);
      async function admit() {
        const { id } = newcomer;
        const asked = await (role === "viewer"
          ? owner.send(patchPerson, { id, json: { role: "approver" } })
          : owner.send(postConfirmation, { id, json: { checkCode: await codeOf(id) } }));
        return asked.status === 202 ? approver.send(postProposalApproval, { id: asked.body.proposal.id }) : asked;
      }
      const refusal = await admit();
      const { id } = await pay({ amountUsd: 600 });
      await owner.approve(id);
      await shadow.approve(id);
      expect(await statusOf(id)).toBe("pending_human");
      expect(refusal.body.error).toContain("has 2 passkeys");

      await newcomer.send(deletePasskey, { id: shadow.device.id });
      expect((await admit()).status).toBe(200);
      expect([(await shadow.approve(id)).status, (await newcomer.approve(id)).status]).toEqual([401, 200]);
    },
  );

  test("gains none by promoting someone or raising a limit, and the request lapses", async () => {
    const { owner, approver, add, pay, clock } = await pair();
    const viewer = await add("Bookkeeper", "viewer");
    const { id } = await pay({ amountUsd: 2000 });
    const promoted = await owner.send(patchPerson, { id: viewer.id, json: { role: "approver" } });
    const raised = await owner.send(patchPerson, { id: approver.id, json: { limitUsd: null } });
    expect([promoted.status, raised.status]).toEqual([202, 202]);
    expect([(await viewer.approve(id)).status, (await approver.approve(id)).status]).toEqual([403, 403]);
    expect((await owner.send(postProposalApproval, { id: promoted.body.proposal.id })).status).toBe(202);

    await approver.send(postProposalApproval, { id: promoted.body.proposal.id });
    expect((await viewer.approve(id)).status).toBe(200);
    clock.advance(DAY);
    expect((await owner.call(getProposals)).body.proposals).toEqual([]);
  });

  test("gains none from knowing the owner token", async () => {
    const { runtime, owner, approver, pay } = await pair();
    await resetPasskeys(runtime, COMMAND_LINE);
    const { id } = await pay({ amountUsd: 600 });
    expect((await owner.approve(id)).body.error).toContain("Only an answer signed with a passkey");
    const second = member("owner", owner.call, await enrol(owner.call));
    expect((await second.approve(id)).body.error).toContain("yet to be confirmed");
    expect((await approver.call(getPeople)).status).toBe(401);
  });
});

test("an invoice, its replacement and a change to its supplier's account each need the quorum", async () => {
  const world = await payoutWorld({ env: TEAM_ENV });
  const { owner, add, setApprovals } = await teamOn(world.runtime);
  const approver = await add("First approver", "approver");
  await setApprovals([{ fromUsd: 50, count: 2 }]);

  const { id } = (await owner.send(postInvoice, { json: { payee: PAYEES.USD, reference: "R-1", amount: "100.00" } }))
    .body;
  await world.settle();
  await owner.approve(id);
  await world.settle();
  expect(world.transfers()).toHaveLength(0);
  await approver.approve(id);
  await world.settle();
  const { payment, actions } = await world.receipt(id);
  expect(actions).toMatchObject([{ personId: "owner", action: "submitted" }]);

  const incidentId = payment!.incidentId!;
  await world.move({ incidentId }, "FAILED", "CHANNEL_TIMEOUT");
  expect((await owner.send(postReplace, { id: incidentId })).body.error).toContain("needs 2 people");
  const { fingerprint } = (await owner.send(postReviewReplacement, { id: incidentId })).body;
  const asked = await owner.send(postApproveReplacement, { id: incidentId, json: { fingerprint, reason: REASON } });
  expect([asked.status, world.transfers().length]).toEqual([202, 1]);
  await approver.send(postProposalApproval, { id: asked.body.proposal.id });
  expect(world.transfers()).toHaveLength(2);

  const beneficiaryId = await world.payouts.sandbox?.sampleBeneficiary("elsewhere", "USD");
  await owner.send(deleteSupplier, { id: PAYEES.USD });
  const moved = { payee: PAYEES.USD, name: "USD Supplier", currency: "USD", method: "LOCAL", beneficiaryId };
  const { status, body } = await owner.send(postSupplier, { json: moved });
  expect(status).toBe(202);
  expect((await approver.send(postProposalApproval, { id: body.proposal.id })).body).toMatchObject({ beneficiaryId });
});
