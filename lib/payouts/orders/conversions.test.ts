import { expect, test } from "vitest";
import { answers, CREATE_CONVERSION, type Fault, lostAfter, lostBefore, rewrites } from "@/e2e/fakes/airwallex/faults";
import { payoutWorld, type PayoutWorld, REASON, refusalOf } from "@/e2e/support/payouts";
import { setConversionStatus } from "@/lib/adapters/airwallex/simulator/fx";
import { MINUTE } from "@/lib/core/time";
import { conversions } from "@/lib/db/schema/payouts";
import type { Money } from "@/lib/core/money/currency";
import { halt } from "@/lib/safety/halt";
import { escalateIncident } from "@/lib/payouts/incidents/actions";
import { withdrawInvoice } from "@/lib/payouts/incidents/owner-actions";
import { approveFunding, approveReplacement, reviewFunding, reviewReplacement } from "@/lib/payouts/incidents/reviews";
import { type ConversionTerms } from "./conversions";
import { bookConversion, closeIncident, fundReplacement, replacePayment } from "@/lib/payouts/lifecycle";
import { approvalOf } from "./approvals";

const QUOTE = "POST /fx/quotes/create";
const euros = (minor: number): Money => ({ minor, currency: "EUR" });

async function quoted({ payouts, clock }: PayoutWorld, minor = 2674): Promise<ConversionTerms> {
  return { quote: await payouts.bank.quote(euros(minor), "USD", "MIN_15"), fetchedAt: clock.now() };
}

async function unreviewed(world: PayoutWorld, target: { incidentId: string }, terms: ConversionTerms) {
  return approvalOf(await world.file(target), "policy", "test", terms);
}

test.each(["MULTI_USE", "SINGLE_USE"])("exactly the shortfall is bought, once, on a %s quote", async (usage) => {
  const world = await payoutWorld();
  const { payouts, account } = world;
  const incident = await world.shortOfEuros();
  world.inject(
    QUOTE,
    rewrites((quote: object) => ({ ...quote, usage })),
    2,
  );
  await Promise.allSettled([fundReplacement(payouts, incident), fundReplacement(payouts, incident)]);
  await refusalOf(fundReplacement(payouts, incident));
  expect(world.conversions()).toMatchObject([{ buy_amount: 26.74, sell_amount: 30.31, sell_currency: "USD" }]);
  await replacePayment(payouts, incident);
  expect(account.wallets().EUR).toBe(100_000);
});

test("a wallet drained again gets no second conversion, from the code or in the database", async () => {
  const world = await payoutWorld();
  const incident = await world.shortOfEuros();
  await fundReplacement(world.payouts, incident);
  world.account.setBalance(euros(101_163));
  expect((await refusalOf(fundReplacement(world.payouts, incident))).why).toContain("its one conversion");
  const second = {
    ...(await world.file(incident)).conversions[0]!,
    seq: 2,
    id: "x",
    requestId: "x",
    approvalNonce: "x",
    quoteId: "x",
  };
  const error = await world.payouts.db
    .write((tx) => tx.sql.insert(conversions).values(second))
    .catch((thrown) => thrown);
  expect(error.cause.message).toContain("payout_conversions.attempt_id");
  await world.payouts.db.write((tx) => tx.sql.delete(conversions));
  expect((await refusalOf(fundReplacement(world.payouts, incident))).code).toBe("ledger_broken");
});

test("an approval is still judged on the wallets as they are", async () => {
  const world = await payoutWorld();
  const { payouts, account } = world;
  const incident = await world.shortOfEuros();
  const why = async (terms: ConversionTerms) =>
    (await refusalOf(bookConversion(payouts, await unreviewed(world, incident, terms)))).why;
  const exact = await quoted(world);
  expect(await why(await quoted(world, 26_740))).toContain("€26.74 is missing");
  expect(await why(await quoted(world, 2673))).toContain("€26.74 is missing");
  expect(await why({ ...exact, quote: { ...exact.quote, expiresAt: world.clock.now() + 1000 } })).toContain(
    "about to expire",
  );
  account.setBalance({ minor: 503_030, currency: "USD" });
  expect(await why(exact)).toContain("below its floor");
  world.inject("GET /balances/current", answers(503, ""));
  expect(await why(exact)).toContain("could not be read");
  await escalateIncident(payouts, incident, "Hold on.");
  expect(await why(exact)).toContain("with a person");
  await halt(world.runtime, "owner");
  expect(await why(exact)).toContain("halted");
  expect(world.conversions()).toEqual([]);
});

test("two incidents cannot both spend the one margin above a floor", async () => {
  const world = await payoutWorld({ limits: { fundingSources: ["USD"] } });
  const { payouts, account } = world;
  const both = [
    await world.failed("CHANNEL_TIMEOUT", "25.00", "EUR"),
    await world.failed("CHANNEL_TIMEOUT", "26.00", "EUR"),
  ];
  account.setBalance(euros(101_163));
  account.setBalance({ minor: 504_000, currency: "USD" });
  await Promise.allSettled(both.map((incident) => fundReplacement(payouts, incident)));
  expect(world.conversions()).toHaveLength(1);
  account.setBalance(euros(104_000));
  await Promise.allSettled(both.map((incident) => replacePayment(payouts, incident)));
  expect(world.liveTransfers()).toHaveLength(1);
});

test("a drifted quote is dropped and the plan made again, three times at most", async () => {
  const world = await payoutWorld();
  const incident = await world.shortOfEuros();
  world.inject(
    QUOTE,
    rewrites((quote: object) => ({ ...quote, sell_amount: 30.47 })),
    5,
  );
  expect((await refusalOf(fundReplacement(world.payouts, incident))).why).toContain("drifted");
  expect(world.sent(QUOTE)).toHaveLength(3);
  await fundReplacement(world.payouts, incident);
  expect(world.conversions()).toHaveLength(1);
});

test("above the limit the owner approves the latest quote, while it is fresh, in writing", async () => {
  const world = await payoutWorld({ limits: { autoConvertLimitMinor: 2673 } });
  const { payouts } = world;
  const incident = await world.shortOfEuros();
  const review = () => reviewFunding(payouts, incident.incidentId);
  const approve = ({ fingerprint }: { fingerprint: string }, reason = REASON) =>
    approveFunding(payouts, incident.incidentId, { fingerprint, reason });
  expect((await refusalOf(fundReplacement(payouts, incident))).why).toContain("a person approves");
  expect(
    (await refusalOf(bookConversion(payouts, await unreviewed(world, incident, await quoted(world))))).why,
  ).toContain("a person approves");

  const [older, newer] = [await review(), await review()];
  expect((await refusalOf(approve(older))).code).toBe("stale");
  expect((await refusalOf(approve(newer, "ok"))).code).toBe("reason_required");
  world.clock.advance(5 * MINUTE + 1);
  expect((await refusalOf(approve(newer))).why).toContain("older than the policy allows");
  expect((await approve(await review())).decision.recommended).toBe("replace");
});

test.each<[string, Fault]>([
  ["reply", lostAfter],
  ["request", lostBefore],
])("a lost %s, unseen at first, leaves one conversion", async (_name, fault) => {
  const world = await payoutWorld();
  const incident = await world.shortOfEuros();
  world.inject(CREATE_CONVERSION, fault);
  world.inject("GET /fx/conversions", answers(200, { items: [] }), 3);
  await fundReplacement(world.payouts, incident);
  await refusalOf(fundReplacement(world.payouts, incident));
  await world.settle(10_000);
  expect(world.conversions()).toHaveLength(1);
  expect((await world.decision(incident)).recommended).toBe("replace");
});

test("a conversion that never arrived is freed once its quote is dead, and its quote is not used again", async () => {
  const world = await payoutWorld();
  const incident = await world.shortOfEuros();
  const terms = await quoted(world);
  world.inject(CREATE_CONVERSION, answers(400, { code: "validation_error", message: "amount_above_limit" }));
  expect((await refusalOf(bookConversion(world.payouts, await unreviewed(world, incident, terms)))).why).toContain(
    "amount_above_limit",
  );
  expect((await refusalOf(bookConversion(world.payouts, await unreviewed(world, incident, terms)))).why).toContain(
    "used already",
  );
  world.inject(CREATE_CONVERSION, lostBefore);
  await fundReplacement(world.payouts, incident);
  await world.settle(4 * MINUTE);
  expect(world.conversions()).toEqual([]);
  expect((await world.decision(incident)).allowed).toContain("fund");
});

test("a refusal after a lost request neither frees the conversion nor needs a person: its quote runs out", async () => {
  const world = await payoutWorld();
  const incident = await world.shortOfEuros();
  world.inject(CREATE_CONVERSION, lostBefore);
  world.inject(CREATE_CONVERSION, answers(400, { code: "validation_error" }));
  await fundReplacement(world.payouts, incident);
  await world.settle(10_000);
  expect(world.sent(CREATE_CONVERSION)).toHaveLength(2);
  expect((await world.file(incident)).conversions).toMatchObject([{ state: "intent", openSends: 1 }]);
  await world.settle(4 * MINUTE);
  expect(await world.file(incident)).toMatchObject({
    incident: { state: "open" },
    conversions: [{ state: "abandoned" }],
  });
});

test.each([
  ["SETTLED", "replace"],
  ["CANCELLED", "fund"],
])("a scheduled conversion is waited for, and once %s leads to %s", async (status, next) => {
  const world = await payoutWorld();
  world.account.configure({ conversionStatus: "SCHEDULED" });
  const incident = await world.shortOfEuros();
  expect((await fundReplacement(world.payouts, incident)).decision.recommended).toBe("wait");
  setConversionStatus(world.account, world.conversions()[0]!.conversion_id, status);
  expect((await world.decision(incident)).recommended).toBe(next);
});

/** The bank books ten times what was asked for. */
async function convertedOnOtherTerms() {
  const world = await payoutWorld();
  world.account.configure({ conversionStatus: "SCHEDULED" });
  const incident = await world.shortOfEuros();
  world.inject(CREATE_CONVERSION, (bank, request) => {
    Object.assign(request.body as object, { buy_amount: "267.40" });
    return bank();
  });
  return { world, incident, ...(await fundReplacement(world.payouts, incident)) };
}

test("a conversion on other terms is not adopted, and once it has settled the invoice can be withdrawn", async () => {
  const { world, incident, facts } = await convertedOnOtherTerms();
  const withdraw = () => withdrawInvoice(world.payouts, incident.incidentId, REASON);
  expect((await refusalOf(withdraw())).why).toContain("has not settled");
  setConversionStatus(world.account, world.conversions()[0]!.conversion_id, "SETTLED");
  expect((await withdraw()).facts.incident.state).toBe("withdrawn");
  expect(facts).toMatchObject({
    incident: { state: "escalated" },
    conversions: [{ state: "abandoned", buyMinor: 2674, endedBecause: "the bank booked €267.40 for $303.14 instead" }],
  });
});

test.each([
  ["CANCELLED", "closed"],
  ["SETTLED", "escalated"],
])("after a conversion on other terms is %s, closing the paid invoice leaves it %s", async (status, state) => {
  const { world, incident } = await convertedOnOtherTerms();
  const { payouts } = world;
  const { incidentId } = incident;
  setConversionStatus(world.account, world.conversions()[0]!.conversion_id, status);
  await approveReplacement(payouts, incidentId, { ...(await reviewReplacement(payouts, incidentId)), reason: REASON });
  await world.settled(incident);
  expect((await world.decision(incident)).recommended).toBe("close");
  await closeIncident(payouts, incident).catch(() => undefined);
  expect((await world.file(incident)).incident.state).toBe(state);
});
