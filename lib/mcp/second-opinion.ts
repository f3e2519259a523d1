import { messageOf } from "@/lib/core/errors";
import { sha256 } from "@/lib/core/json";
import type { Micros } from "@/lib/core/money/usd";
import { spanOf } from "@/lib/core/time";
import type { Tx } from "@/lib/db/sql";
import { readPayee } from "@/lib/payees/records";
import type { PaymentEngine } from "@/lib/payments/engine";
import { addTallies, tallyWithin } from "@/lib/payments/limits/tallies";
import type { Doubt, PassageJudge } from "@/lib/payments/ports";
import { haltWithin } from "@/lib/safety/halt";
import { marksIn, removeMarked, surroundingsOf } from "@/lib/screening/passages";
import { redactSecrets } from "@/lib/screening/redact";
import { perObject } from "@/lib/core/memoize";

const PASSAGES_PER_PAGE = 4;
const REMEMBERED_MAX = 1000;

type IsInjected = Promise<boolean>;

/** By the digest of the question, so that a page which is read again costs nothing and reads the same. */
const remembered = perObject((_: PassageJudge) => new Map<string, IsInjected>());

function spend(tx: Tx, day: number, micros: Micros, count: number): void {
  addTallies(tx, [{ name: "second_opinion_day", bucket: day, key: "", micros, count }]);
}

/** The budget is its own: were it the checks', any web page could spend it and send every payment to the owner. */
async function buyOpinion(engine: PaymentEngine, judge: PassageJudge, doubt: Doubt): IsInjected {
  const { db, clock, log } = engine;
  const { expectedCostMicros, budgetMicrosPerDay } = judge;
  const day = spanOf("day", clock.now()).startsAt;
  const refusal = await db.write(async (tx) => {
    if (await haltWithin(engine, tx)) return "Tripwire is halted.";
    if ((await tallyWithin(tx, "second_opinion_day", day)) + expectedCostMicros > budgetMicrosPerDay)
      return "Today's TRIPWIRE_SECOND_OPINION_USD is spent.";
    spend(tx, day, expectedCostMicros, 1);
    return undefined;
  });
  if (refusal) throw new Error(refusal);
  const opinion = await judge.judge(doubt);
  await db.write(async (tx) => spend(tx, day, opinion.costMicros - expectedCostMicros, 0));
  if ("failure" in opinion) throw new Error(opinion.failure);
  log.info(opinion, "a model judged a marked passage");
  return opinion.isInjected;
}

function opinionOn(engine: PaymentEngine, judge: PassageJudge, doubt: Doubt): IsInjected {
  const known = remembered(judge);
  if (known.size >= REMEMBERED_MAX) known.clear();
  const digest = sha256(JSON.stringify(doubt));
  const opinion =
    known.get(digest) ??
    buyOpinion(engine, judge, doubt).catch((error: unknown) => {
      known.delete(digest);
      engine.log.warn({ error: messageOf(error) }, "a marked passage got no second opinion");
      return false;
    });
  known.set(digest, opinion);
  return opinion;
}

/**
 * A screened page without the marked passages that the owner's model also takes for injected. The model never lifts a
 * mark, because the text that it judges can talk to it.
 */
export async function withSecondOpinion(engine: PaymentEngine, page: string, payeeGroup?: string): Promise<string> {
  const judge = engine.ports.passageJudge;
  if (!judge) return page;
  const marks = marksIn(page).slice(0, PASSAGES_PER_PAGE);
  if (marks.length === 0) return page;
  if (payeeGroup !== undefined && (await readPayee(engine.db.read, payeeGroup)).trust.markOnly) return page;
  const redact = (text: string): string => redactSecrets(engine.hideSecrets(text));
  const doubts = marks.map((mark) => ({ ...surroundingsOf(page, mark, redact), passage: redact(mark.words) }));
  const opinions = await Promise.all(doubts.map((doubt) => opinionOn(engine, judge, doubt)));
  const injected = marks.filter((_, at) => opinions[at]);
  return removeMarked(page, injected);
}
