import { eq, sql } from "drizzle-orm";
import { describe, expect, test } from "vitest";
import {
  answers,
  appliesThen,
  CREATE_TRANSFER,
  type Fault,
  lostAfter,
  lostBefore,
  rateLimited,
  rewrites,
} from "@/e2e/fakes/airwallex/faults";
import { PAYEES, payoutWorld, type PayoutWorld, REASON, refusalOf, unreviewed } from "@/e2e/support/payouts";
import { tamperWith } from "@/e2e/support/store";
import { setStatus } from "@/lib/adapters/airwallex/simulator/transfers";
import { DAY, MINUTE } from "@/lib/core/time";
import { ledgerEvents } from "@/lib/db/schema/ledger";
import { attempts, incidents, suppliers } from "@/lib/db/schema/payouts";
import type { Sql } from "@/lib/db/sql";
import { type Evidence, NO_EVIDENCE } from "@/lib/payouts/decide/evidence";
import { addEvidence, escalateIncident } from "@/lib/payouts/incidents/actions";
import { closeIncident, placeOrder, replacePayment } from "@/lib/payouts/lifecycle";
import { cancelTransfer, enterEvidence, releaseAttempt, resumeIncident } from "@/lib/payouts/incidents/owner-actions";
import { approveReplacement, reviewReplacement } from "@/lib/payouts/incidents/reviews";
import { addMessage, readMessage } from "@/lib/payouts/suppliers/inbox/messages";
import { halt, resume } from "@/lib/safety/halt";
import { type Approval } from "./approvals";
import { TRANSFER, type TransferTerms } from "./transfers";

type Target = { incidentId: string };

const states = async (world: PayoutWorld, incident: Target) =>
  (await world.file(incident)).attempts.map(({ state }) => state);

async function approve({ payouts }: PayoutWorld, { incidentId }: Target, reason = REASON) {
  const { fingerprint } = await reviewReplacement(payouts, incidentId);
  return approveReplacement(payouts, incidentId, { fingerprint, reason });
}

describe("an unclear answer never makes a second transfer", () => {
  test.each<[string, Fault]>([
    ["the reply is lost", lostAfter],
    ["the request is lost", lostBefore],
    ["a 500 after it applied", appliesThen(500, { code: "internal" })],
    ["a reply that is not JSON", appliesThen(201, "<html>")],
    ["duplicate_request_id", appliesThen(400, { code: "duplicate_request_id" })],
    ["request_id_duplicate", appliesThen(400, { code: "request_id_duplicate" })],
    ["409 request_pending", appliesThen(409, { code: "request_pending" })],
    ["400 service_unavailable", appliesThen(400, { code: "service_unavailable" })],
  ])("%s, and the first look-ups find nothing", async (_name, fault) => {
    const world = await payoutWorld();
    world.inject(CREATE_TRANSFER, fault);
    world.inject("GET /transfers", answers(200, { items: [] }), 3);
    const incident = await world.open();
    expect(await states(world, incident)).toEqual(["intent"]);
    await world.settle(MINUTE);
    expect(await states(world, incident)).toEqual(["live"]);
    expect(world.transfers()).toHaveLength(1);
    expect(world.sent(CREATE_TRANSFER).map(({ body }) => body)).toEqual(
      Array(2).fill(world.sent(CREATE_TRANSFER)[0]?.body),
    );
  });

  test("a refusal frees the attempt only when no earlier send went unanswered", async () => {
    const world = await payoutWorld();
    world.inject(CREATE_TRANSFER, answers(400, { code: "balance_insufficient" }));
    expect(await states(world, await world.open())).toEqual(["abandoned"]);
    world.inject(CREATE_TRANSFER, lostBefore);
    world.inject(CREATE_TRANSFER, answers(400, { code: "balance_insufficient" }));
    const doubtful = await world.open();
    await world.settle(MINUTE);
    expect(await world.file(doubtful)).toMatchObject({
      incident: { state: "escalated" },
      attempts: [{ state: "intent" }],
    });
  });

  test("a request id is not sent again once the bank may have forgotten it", async () => {
    const world = await payoutWorld();
    world.inject(CREATE_TRANSFER, lostAfter);
    world.inject("GET /transfers", answers(200, { items: [] }), 100);
    const incident = await world.open();
    await world.settle(8 * DAY);
    expect(world.transfers()).toHaveLength(1);
    expect((await world.file(incident)).incident.state).toBe("escalated");
    world.heal();
    await world.settle(40 * DAY);
    expect(await states(world, incident)).toEqual(["live"]);
  });

  test("a transfer with other terms under our request id is not adopted", async () => {
    const world = await payoutWorld();
    world.inject(
      CREATE_TRANSFER,
      rewrites((transfer: object) => ({ ...transfer, transfer_amount: 999 })),
    );
    expect(await world.file(await world.open())).toMatchObject({
      incident: { state: "escalated" },
      attempts: [{ state: "intent" }],
    });
  });
});

describe("what frees an invoice", () => {
  test("an attempt released while its send sleeps on a 429 never goes out", async () => {
    const world = await payoutWorld();
    const incident = await world.failed();
    world.inject(CREATE_TRANSFER, rateLimited());
    world.waits.each = async () => {
      expect((await refusalOf(releaseAttempt(world.payouts, incident.incidentId, REASON))).why).toContain(
        "could still land",
      );
      world.clock.advance(10 * MINUTE);
      await releaseAttempt(world.payouts, incident.incidentId, REASON);
      await approve(world, incident);
    };
    await replacePayment(world.payouts, incident);
    expect(await states(world, incident)).toEqual(["dead", "abandoned", "live"]);
    expect(world.liveTransfers()).toHaveLength(1);
  });

  test("a process that stalls between committing to a send and making it does not make it", async () => {
    const world = await payoutWorld();
    const incident = await world.failed();
    const { bank, db } = world.payouts;
    const stalling: typeof db.write = (job) => db.write(job).finally(() => world.clock.advance(10 * MINUTE));
    world.payouts.bank = {
      ...bank,
      createTransfer(order, gate) {
        world.payouts.db = { ...db, write: stalling };
        return bank.createTransfer(order, gate).finally(() => (world.payouts.db = db));
      },
    };
    await replacePayment(world.payouts, incident);
    expect(world.liveTransfers()).toEqual([]);
    expect((await world.file(incident)).attempts.at(-1)).toMatchObject({ state: "intent", openSends: 0 });
  });

  test("a transfer that lands after its release is recorded and escalated, and can be cancelled", async () => {
    const world = await payoutWorld();
    let land = async (): Promise<unknown> => undefined;
    world.inject(CREATE_TRANSFER, (bank, request) => ((land = bank), lostBefore(bank, request)));
    const incident = await world.open();
    world.clock.advance(10 * MINUTE);
    await releaseAttempt(world.payouts, incident.incidentId, REASON);
    await approve(world, incident);
    await land();
    await world.settle(MINUTE);
    expect(await world.decision(incident)).toMatchObject({ recommended: "escalate", severity: "critical" });
    await cancelTransfer(world.payouts, incident.incidentId, REASON);
    expect(world.liveTransfers().map(({ id }) => id)).toEqual([(await world.file(incident)).attempts[1]?.transferId]);
  });

  test.each(["APPROVAL_REJECTED", "APPROVAL_BLOCKED", "APPROVAL_RECALLED", "FAILED"])(
    "%s holds the invoice until it is cancelled",
    async (status) => {
      const world = await payoutWorld();
      const { payouts, account } = world;
      account.configure({ failedForMs: DAY });
      const incident = await world.open();
      world.clock.advance(11 * MINUTE);
      setStatus(account, world.transfers()[0]!.id, status);
      await refusalOf(releaseAttempt(payouts, incident.incidentId, REASON));
      await refusalOf(approve(world, incident));
      await refusalOf(placeOrder(payouts, TRANSFER, await unreviewed(world, incident)));
      await cancelTransfer(payouts, incident.incidentId, REASON);
      await approve(world, incident);
      expect(await states(world, incident)).toEqual(["dead", "live"]);
    },
  );

  test("an attempt is not released while the bank holds any transfer under its request id", async () => {
    const world = await payoutWorld();
    const { payouts, account } = world;
    world.inject(CREATE_TRANSFER, async (bank, request) => {
      await bank();
      const made = world.transfers()[0]!;
      account.books.put("transfer", made.id, { ...made, beneficiary_id: "other" });
      return lostBefore(bank, request);
    });
    const incident = await world.open();
    world.clock.advance(10 * MINUTE);
    expect((await refusalOf(releaseAttempt(payouts, incident.incidentId, REASON))).why).toContain("Cancel it");

    setStatus(account, world.transfers()[0]!.id, "CANCELLED");
    await approve(world, incident);
    await world.settled(incident);
    expect((await closeIncident(payouts, incident)).facts.incident.state).toBe("closed");
  });

  test("the database itself refuses a second open attempt", async () => {
    const world = await payoutWorld();
    const [open] = (await world.file(await world.open())).attempts;
    const second = { ...open!, seq: 2, id: "x", requestId: "x", approvalNonce: "x", transferId: "x" };
    const error = await world.payouts.db
      .write((tx) => tx.sql.insert(attempts).values(second))
      .catch((thrown) => thrown);
    expect(error.cause.message).toContain("payout_attempts.incident_id");
  });

  test("a replacement that the bank refused does not reset the playbook", async () => {
    const world = await payoutWorld();
    const incident = await world.failed("DUPLICATION_RETURN");
    expect((await refusalOf(approve(world, incident, "ok"))).code).toBe("reason_required");
    world.inject(CREATE_TRANSFER, answers(400, { code: "validation_failed" }));
    await approve(world, incident);
    expect((await refusalOf(placeOrder(world.payouts, TRANSFER, await unreviewed(world, incident)))).why).toContain(
      "91301",
    );
  });
});

describe("nothing is sent", () => {
  test("for an escalated invoice, by the sweep or by an assessment", async () => {
    const world = await payoutWorld();
    world.inject(CREATE_TRANSFER, lostBefore);
    const incident = await world.open();
    world.clock.advance(MINUTE);
    await world.decision(incident);
    await escalateIncident(world.payouts, incident, "Looks wrong.");
    await world.settle(60 * MINUTE);
    expect(world.transfers()).toEqual([]);
    await resumeIncident(world.payouts, incident.incidentId, REASON);
    await world.settle(MINUTE);
    expect(world.transfers()).toHaveLength(1);
  });

  test("automatically, once the supplier's statement shows a credit", async () => {
    const world = await payoutWorld();
    const incident = await world.failed();
    world.inject(CREATE_TRANSFER, lostBefore);
    await replacePayment(world.payouts, incident);
    await addEvidence(world.payouts, incident, { statementShowsCredit: true }, "It arrived after all.");
    await world.settle(MINUTE);
    expect([world.liveTransfers(), (await world.file(incident)).incident.state]).toEqual([[], "escalated"]);
  });

  test("automatically, while a message that came after the approval is unread", async () => {
    const world = await payoutWorld();
    const incident = await world.failed();
    world.inject(CREATE_TRANSFER, lostBefore);
    await replacePayment(world.payouts, incident);
    const { id } = await addMessage(world.payouts, incident, { text: "Thank you for the update." });
    await world.settle(MINUTE);
    expect(world.liveTransfers()).toEqual([]);
    await readMessage(world.payouts, incident, { messageId: id, reader: undefined });
    await world.settle(MINUTE);
    expect(world.liveTransfers()).toHaveLength(1);
  });

  test("during a halt, even one that begins in a 429 wait", async () => {
    const world = await payoutWorld();
    const [first, second] = [await world.failed(), await world.failed()];
    const approval = await unreviewed(world, second);
    world.inject(CREATE_TRANSFER, rateLimited());
    world.waits.each = () => halt(world.runtime, "owner");
    await replacePayment(world.payouts, first);
    expect((await refusalOf(placeOrder(world.payouts, TRANSFER, approval))).why).toContain("halted");
    await world.settle(MINUTE);
    expect(world.liveTransfers()).toEqual([]);
    await resume(world.runtime, "owner");
    await world.settle(MINUTE);
    expect(world.liveTransfers()).toHaveLength(1);
  });

  test("to an account that changed under its beneficiary id", async () => {
    const world = await payoutWorld();
    const incident = await world.failed();
    const beneficiary = world.account.books.get("beneficiary", world.transfers()[0]!.beneficiary_id)!;
    beneficiary.beneficiary.bank_details.account_number = "66600666";
    world.account.books.put("beneficiary", beneficiary.id, beneficiary);
    expect((await replacePayment(world.payouts, incident)).decision.reasons.join()).toContain("changed at the bank");
    const invoice = { reference: "NEXT", amount: "7.00", currency: "USD" };
    expect(await world.pay({ payee: PAYEES.USD, amountUsd: 7, invoice })).toMatchObject({ status: "blocked" });
    expect(world.liveTransfers()).toEqual([]);
  });

  test.each<[string, (db: Sql) => Promise<unknown>]>([
    ["an attempt is deleted", (db) => db.delete(attempts)],
    ["a failure code is edited", (db) => db.update(attempts).set({ failureCode: "91401" })],
    ["an attempt's beneficiary is edited", (db) => db.update(attempts).set({ beneficiaryId: "other" })],
    ["the invoice's amount is edited", (db) => db.update(incidents).set({ amountMinor: 1 })],
    ["the supplier's account is edited", (db) => db.update(suppliers).set({ beneficiaryId: "other" })],
    [
      "an event is edited",
      (db) => db.update(ledgerEvents).set({ data: "{}" }).where(eq(ledgerEvents.type, "transfer.sending")),
    ],
    ["an event is deleted", (db) => db.delete(ledgerEvents).where(eq(ledgerEvents.type, "transfer.sending"))],
    [
      "the newest events are cut off",
      (db) => db.delete(ledgerEvents).where(sql`seq > (select max(seq) - 2 from ledger_events)`),
    ],
  ])("after %s", async (_name, edit) => {
    const world = await payoutWorld();
    const incident = await world.failed();
    await world.settle();
    await tamperWith(world.payouts.db, edit);
    expect((await refusalOf(placeOrder(world.payouts, TRANSFER, await unreviewed(world, incident)))).code).toBe(
      "ledger_broken",
    );
    await world.settle(60 * MINUTE);
    expect(world.liveTransfers()).toEqual([]);
  });
});

describe("an approval", () => {
  test("is refused when altered, misdirected or spent", async () => {
    const world = await payoutWorld();
    const incident = await world.failed();
    const codeFor = async (approval: Approval<TransferTerms>) =>
      (await refusalOf(placeOrder(world.payouts, TRANSFER, approval))).code;
    const genuine = await unreviewed(world, incident);
    const amount = { minor: 9_999_999, currency: "USD" } as const;
    expect(await codeFor({ ...genuine, terms: { ...genuine.terms, amount } })).toBe("stale");
    expect(await codeFor(await unreviewed(world, incident, { amount }))).toBe("stale");
    expect(await codeFor(await unreviewed(world, incident, { beneficiaryId: "other" }))).toBe("stale");

    const [fresh, other] = [await unreviewed(world, incident), await unreviewed(world, incident)];
    const raced = await Promise.allSettled(
      [fresh, other].map((approval) => placeOrder(world.payouts, TRANSFER, approval)),
    );
    expect(raced.map(({ status }) => status)).toEqual(["fulfilled", "rejected"]);
    await world.move(incident, "FAILED", "CHANNEL_TIMEOUT");
    await world.decision(incident);
    expect([await codeFor(fresh), await codeFor(other)]).toEqual(["stale", "stale"]);
    expect(world.transfers()).toHaveLength(2);
  });

  test("is void once a message arrives after the review, and only the owner's entry clears that message", async () => {
    const { payouts, failed, liveTransfers } = await payoutWorld();
    const incident = await failed();
    const { fingerprint, warnings } = await reviewReplacement(payouts, incident.incidentId);
    expect(warnings).toEqual([]);
    await addEvidence(payouts, incident, { requestsBankChange: true }, "New IBAN.");
    await addEvidence(payouts, incident, NO_EVIDENCE, "Have a nice day.");
    expect(
      (await refusalOf(approveReplacement(payouts, incident.incidentId, { fingerprint, reason: REASON }))).code,
    ).toBe("stale");
    await refusalOf(replacePayment(payouts, incident));
    await enterEvidence(payouts, incident.incidentId, NO_EVIDENCE, REASON);
    await replacePayment(payouts, incident);
    expect(liveTransfers()).toHaveLength(1);
  });
});

test("the owner's entry does not clear a flag that was raised after the form was opened", async () => {
  const { payouts, failed, decision } = await payoutWorld();
  const incident = await failed();
  await addEvidence(payouts, incident, { requestsBankChange: true }, "New IBAN.");
  const entry = (seen: Evidence) => enterEvidence(payouts, incident.incidentId, NO_EVIDENCE, REASON, seen);
  expect((await refusalOf(entry(NO_EVIDENCE))).code).toBe("stale");
  expect((await decision(incident)).recommended).toBe("escalate");
  expect((await entry({ ...NO_EVIDENCE, requestsBankChange: true })).decision.recommended).toBe("replace");
});

test("the failure code is taken from a transfer that was never seen FAILED", async () => {
  const world = await payoutWorld();
  const incident = await world.failed("ACCOUNT_CLOSED");
  expect((await world.history(incident)).map(({ data }) => data.status)).not.toContain("FAILED");
  expect((await world.decision(incident)).recommended).toBe("request_correction");
});
