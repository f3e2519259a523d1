import { eq } from "drizzle-orm";
import { TripwireError } from "@/lib/core/errors";
import { usd } from "@/lib/core/money/usd";
import { meta } from "@/lib/db/schema/ledger";
import type { Sql } from "@/lib/db/sql";
import { intentRequestSchema } from "@/lib/ladder/intent";
import { allowanceLimit } from "@/lib/ladder/limits";
import type { PaymentEngine } from "@/lib/payments/engine";
import { submitIntent } from "@/lib/payments/lifecycle";
import { readTotal } from "@/lib/payments/limits/totals";
import { isAnswered, type Payment } from "@/lib/payments/state/payment";
import { findByRequestKey } from "@/lib/payments/state/rows";
import { readHalt } from "@/lib/safety/halt";
import { type Scene, SCRIPT } from "./script";

export const PLAYED = "demo scenes played";

export interface DemoStatus {
  played: number;
  total: number;
  next?: Pick<Scene, "title" | "advice">;
  /** The latest demo payment, while it is undecided. */
  waitingFor?: string;
  /** Other payments have eaten so much of the allowance that the script would not play as written. */
  needsReset: boolean;
  /** A scene would be refused for that alone, and be used up. */
  isHalted: boolean;
}

export function requireDemo({ live }: Pick<PaymentEngine, "live">): void {
  if (live)
    throw new TripwireError(
      "forbidden",
      "The demo is off in live mode. Start a separate Tripwire without a rail to try it.",
    );
}

const requestKeyOf = (scene: number): string => `demo-scene-${scene + 1}`;

async function scenesPlayed(db: Sql): Promise<number> {
  return Number((await db.select().from(meta).where(eq(meta.name, PLAYED)).get())?.value ?? 0);
}

/** The most that the allowance must hold at any point of the rest of the script, played as advised. */
function stillNeeded(scenes: readonly Scene[]): number {
  let kept = 0;
  let peak = 0;
  for (const { intent, advice } of scenes) {
    peak = Math.max(peak, kept + usd(intent.amountUsd));
    if (!advice) kept += usd(intent.amountUsd);
  }
  return peak;
}

export async function demoStatus(engine: PaymentEngine): Promise<DemoStatus> {
  const { db, rules, clock } = engine;
  const played = await scenesPlayed(db.read);
  const previous = SCRIPT[played - 1];
  const last = previous && (await findByRequestKey(db.read, previous.intent.agentId, requestKeyOf(played - 1)));
  const waiting = last && !isAnswered(last.status) ? last : undefined;
  const allowance = allowanceLimit(await rules.read(db.read), "purchase", clock.now());
  const used = (await readTotal(db.read, allowance.scope)).micros - (waiting?.countedMicros ?? 0);
  const scene = SCRIPT[played];
  return {
    played,
    total: SCRIPT.length,
    next: scene && { title: scene.title, advice: scene.advice },
    waitingFor: waiting?.id,
    isHalted: (await readHalt(engine)) !== undefined,
    needsReset: scene !== undefined && used + stillNeeded(SCRIPT.slice(played)) > allowance.maxMicros,
  };
}

/** Submits the next scene. Its request key makes two clicks at once one payment. */
export async function playNext(engine: PaymentEngine): Promise<Payment> {
  requireDemo(engine);
  const { played, waitingFor, isHalted } = await demoStatus(engine);
  const scene = SCRIPT[played];
  if (isHalted)
    throw new TripwireError("wrong_state", "Tripwire is halted. Resume it, then run the next demo payment.");
  if (waitingFor)
    throw new TripwireError("wrong_state", `The previous demo payment, ${waitingFor}, is undecided. Answer it first.`);
  if (!scene)
    throw new TripwireError(
      "wrong_state",
      "All the demo payments have been played. Reset the demo to play them again.",
    );
  const request = intentRequestSchema.parse({ ...scene.intent, requestKey: requestKeyOf(played) });
  const { payment } = await submitIntent(engine, request, scene.intent.agentId);
  const value = String(played + 1);
  await engine.db.write((tx) =>
    tx.sql.insert(meta).values({ name: PLAYED, value }).onConflictDoUpdate({ target: meta.name, set: { value } }),
  );
  return payment;
}
