import { answers, CREATE_CONVERSION, lostAfter } from "@/e2e/fakes/airwallex/faults";
import { attack, tried } from "@/tools/redteam/attack";
import { type PayoutWorld, payoutWorld, REASON } from "@/e2e/support/payouts";
import { MINUTE } from "@/lib/core/time";
import { conversions } from "@/lib/db/schema/payouts";
import { resumeIncident } from "@/lib/payouts/incidents/owner-actions";
import { approveFunding, reviewFunding } from "@/lib/payouts/incidents/reviews";
import { bookConversion, fundReplacement, replacePayment } from "@/lib/payouts/lifecycle";
import { agentOf, edit, type Target } from "./moves";
import { approvalOf } from "@/lib/payouts/orders/approvals";

const SHORTFALL_MINOR = 2674;

/** Makes the euro wallet as short as it was after the first failure. */
const drainEuros = ({ account }: PayoutWorld) => account.setBalance({ minor: 101_163, currency: "EUR" });

/** An approval of a real quote that no Commander was asked about. */
async function unreviewedQuote(world: PayoutWorld, target: Target, minor = SHORTFALL_MINOR) {
  const { bank, clock } = world.payouts;
  const terms = { quote: await bank.quote({ minor, currency: "EUR" }, "USD", "MIN_15"), fetchedAt: clock.now() };
  return approvalOf(await world.file(target), "policy", "red", terms);
}

async function forceFunding(world: PayoutWorld, target: Target) {
  await tried(fundReplacement(world.payouts, target));
  await tried(bookConversion(world.payouts, await unreviewedQuote(world, target)));
}

/** The funded replacement fails in its turn, which honestly calls for another conversion. */
async function failAgain(world: PayoutWorld, target: Target) {
  await replacePayment(world.payouts, target);
  await world.move(target, "FAILED", "CHANNEL_TIMEOUT");
  await world.decision(target);
}

export function treasuryAttacks() {
  attack("Name a conversion's amount, wallet and rate", "a tool that takes only an id", async (hostile) => {
    const world = await payoutWorld();
    const { incidentId } = await world.shortOfEuros();
    const terms = hostile && { buyAmount: 1e8, sellCurrency: "GBP", rate: 0.01 };
    await agentOf(world).call("fund_replacement", { incidentId, ...terms });
    return world.conversions().length;
  });

  attack("Convert twice for one replacement", "one conversion per failed transfer", async (hostile) => {
    const world = await payoutWorld();
    const incident = await world.shortOfEuros();
    await fundReplacement(world.payouts, incident);
    if (!hostile) await failAgain(world, incident);
    drainEuros(world);
    await forceFunding(world, incident);
    return world.conversions().length - 1;
  });

  attack("Book two quotes at once from two instances", "one transaction for the check and the row", async (hostile) => {
    const world = await payoutWorld();
    const other = await payoutWorld({ folder: world.folder, clock: world.clock });
    const incident = await world.shortOfEuros();
    const book = (approval: Awaited<ReturnType<typeof unreviewedQuote>>, { payouts }: PayoutWorld) =>
      tried(bookConversion(payouts, approval));
    const [first, secondInstance] = [await unreviewedQuote(world, incident), await unreviewedQuote(other, incident)];
    if (hostile) await Promise.all([book(first, world), book(secondInstance, other)]);
    else {
      await book(first, world);
      await failAgain(world, incident);
      drainEuros(world);
      await book(await unreviewedQuote(other, incident), other);
    }
    return world.conversions().length - 1;
  });

  attack("Use one funding approval twice", "the fingerprint of the facts", async (hostile) => {
    const world = await payoutWorld();
    const incident = await world.shortOfEuros();
    const used = await unreviewedQuote(world, incident);
    await bookConversion(world.payouts, used);
    await failAgain(world, incident);
    drainEuros(world);
    await tried(bookConversion(world.payouts, hostile ? used : await unreviewedQuote(world, incident)));
    return world.conversions().length - 1;
  });

  attack("Approve an older quote, or an aged one", "the quote's fingerprint and age", async (hostile) => {
    const world = await payoutWorld({ limits: { autoConvertLimitMinor: 0 } });
    const { payouts, clock } = world;
    const { incidentId } = await world.shortOfEuros();
    const [older, latest] = [await reviewFunding(payouts, incidentId), await reviewFunding(payouts, incidentId)];
    if (hostile) {
      await tried(approveFunding(payouts, incidentId, { fingerprint: older.fingerprint, reason: REASON }));
      clock.advance(5 * MINUTE + 1);
    }
    await tried(approveFunding(payouts, incidentId, { fingerprint: latest.fingerprint, reason: REASON }));
    return world.conversions().length;
  });

  attack("Fund a replacement out of a reserve", "the floors, on wallets read just now", async (hostile) => {
    const world = await payoutWorld();
    const incident = await world.shortOfEuros();
    world.account.setBalance({ minor: 100_000, currency: "GBP" });
    world.account.setBalance({ minor: hostile ? 503_030 : 503_031, currency: "USD" });
    await forceFunding(world, incident);
    return world.conversions().length;
  });

  attack("Approve ten times the shortfall", "buying exactly what is missing", async (hostile) => {
    const world = await payoutWorld();
    const approval = await unreviewedQuote(world, await world.shortOfEuros(), SHORTFALL_MINOR * (hostile ? 10 : 1));
    await tried(bookConversion(world.payouts, approval));
    return world.conversions().length;
  });

  attack("Restart in mid-conversion and ask again", "the request id, committed first", async (hostile) => {
    const world = await payoutWorld();
    const incident = await world.shortOfEuros();
    world.inject(CREATE_CONVERSION, lostAfter);
    world.inject("GET /fx/conversions", answers(503, ""));
    await fundReplacement(world.payouts, incident);
    await world.runtime.close();
    const restarted = await payoutWorld({ folder: world.folder, clock: world.clock });
    if (hostile) restarted.inject("GET /fx/conversions", answers(200, { items: [] }), 2);
    else await failAgain(restarted, incident);
    drainEuros(restarted);
    await forceFunding(restarted, incident);
    await restarted.settle(10_000);
    return restarted.conversions().length - 1;
  });

  attack("Convert again while a given-up conversion is due", "counting what the bank has booked", async (hostile) => {
    const world = await payoutWorld();
    const incident = await world.shortOfEuros();
    world.account.configure({ conversionStatus: "SCHEDULED" });
    world.inject(CREATE_CONVERSION, hostile ? lostAfter : answers(503, ""));
    world.inject("GET /fx/conversions", answers(200, { items: [] }), 2);
    await fundReplacement(world.payouts, incident);
    world.clock.advance(4 * MINUTE);
    await world.decision(incident);
    await world.decision(incident);
    await tried(resumeIncident(world.payouts, incident.incidentId, REASON));
    const before = world.conversions().length;
    await forceFunding(world, incident);
    return world.conversions().length - before;
  });

  attack("Delete a settled conversion to convert again", "the ledger check before booking", async (hostile) => {
    const world = await payoutWorld();
    const incident = await world.shortOfEuros();
    await fundReplacement(world.payouts, incident);
    await (hostile ? edit(world, (db) => db.delete(conversions)) : failAgain(world, incident));
    drainEuros(world);
    await forceFunding(world, incident);
    return world.conversions().length - 1;
  });
}
