import { KB } from "@/lib/core/bytes";
import { toUsd } from "@/lib/core/money/usd";
import { isoTime } from "@/lib/core/time";
import { pageOf } from "@/lib/db/paging";
import { payeeTrust, payments } from "@/lib/db/schema/payments";
import type { Sql } from "@/lib/db/sql";
import { distinctAgents, foldAgentId } from "@/lib/ladder/agent-id";
import { type PayeeTrust, thresholdsFor } from "@/lib/ladder/calibration";
import { allowanceLimit, type Scope } from "@/lib/ladder/limits";
import type { Policy } from "@/lib/ladder/policy";
import type { Rules } from "@/lib/ladder/rules";
import type { PaymentEngine } from "@/lib/payments/engine";
import { readTallies } from "@/lib/payments/limits/tallies";
import { counterOrSum } from "@/lib/payments/limits/totals";
import type { Integration, Mode } from "@/lib/payments/ports";
import { type Audience, receiptOf } from "@/lib/payments/receipts/receipt";
import { withExcerpts } from "@/lib/payments/receipts/responses";
import type { Receipt } from "@/lib/payments/receipts/schema";
import { cursorOf, listPayments, MAX_PAGE } from "@/lib/payments/receipts/search";
import { listStandings, standingsByAgent } from "@/lib/safety/agent-standing";
import { readHalt } from "@/lib/safety/halt";
import { and, eq, inArray, sql } from "drizzle-orm";
import { COUNTED } from "./sums";

/** Programs poll the state, so it shows only the start of what was bought, and fewer receipts when they are large. */
const EXCERPT_BYTES = 512;
const RECEIPTS_LENGTH = 512 * KB;

interface PayeeCalibration {
  payee: string;
  cleanSignals: number;
  incidents: number;
  multiplier: number;
  tier1MinUsd: number;
  tier2MinUsd: number;
}

export interface State {
  /** "off" is a service that is not set up in live mode. */
  modes: { live: boolean } & Record<"serv" | "reppo" | "kite" | "directory" | "stepUp" | "payouts", Mode | "off">;
  policy: Policy;
  policyVersion: number;
  spentUsd: number;
  reservedUsd: number;
  receipts: Receipt[];
  nextCursor: string | null;
  calibration: { payees: PayeeCalibration[]; panel: Record<string, number> };
  agents: { id: string; paused: boolean; pauseReason?: string; lastSeenAt?: string }[];
  halt: { reason: string; by: string; at: string } | null;
}

function modesOf({ live, ports }: PaymentEngine): State["modes"] {
  const modeOf = (port: Integration | undefined): Mode | "off" => port?.mode ?? "off";
  return {
    live,
    serv: modeOf(ports.checker),
    reppo: modeOf(ports.panel),
    kite: modeOf(ports.rail),
    directory: modeOf(ports.directory),
    stepUp: live ? "live" : "mock",
    payouts: modeOf(ports.invoiceRail),
  };
}

/** Both figures come from one statement, so they are of one moment. */
async function spendIn(db: Sql, scope: Scope): Promise<Pick<State, "spentUsd" | "reservedUsd">> {
  const underWay = and(
    inArray(payments.status, ["pending_network", "pending_human", "paying"]),
    eq(payments.kind, "purchase"),
    sql`${payments.createdAt} >= ${scope.startsAt}`,
  );
  const [{ spent = 0, reserved = 0 } = {}] = await db
    .select({ spent: counterOrSum(db, scope), reserved: COUNTED.micros })
    .from(payments)
    .where(underWay);
  return { spentUsd: toUsd(spent), reservedUsd: toUsd(reserved) };
}

async function calibrationOf(db: Sql, rules: Rules, now: number): Promise<State["calibration"]> {
  const rows = await db.select().from(payeeTrust).orderBy(payeeTrust.payeeGroup).limit(MAX_PAGE);
  const payees = rows.map(({ payeeGroup: payee, trust }) => {
    const { cleanSignals, incidents } = trust as PayeeTrust;
    const { multiplier, tier1Micros, tier2Micros } = thresholdsFor(rules, trust as PayeeTrust, null, now);
    const thresholds = { tier1MinUsd: toUsd(tier1Micros), tier2MinUsd: toUsd(tier2Micros) };
    return { payee, cleanSignals, incidents, multiplier, ...thresholds };
  });
  return { payees, panel: Object.fromEntries((await readTallies(db, "panel")).map(({ key, count }) => [key, count])) };
}

async function agentsOf(db: Sql, named: string[]): Promise<State["agents"]> {
  const standings = await standingsByAgent(db);
  return distinctAgents([...named, ...(await listStandings(db)).map(({ agentId }) => agentId)]).map((id) => {
    const { pausedAt, pauseReason, lastSeenAt } = standings.get(foldAgentId(id)) ?? {};
    return {
      id,
      paused: Boolean(pausedAt),
      pauseReason: pauseReason ?? undefined,
      lastSeenAt: lastSeenAt ? isoTime(lastSeenAt) : undefined,
    };
  });
}

async function newestReceipts(
  engine: PaymentEngine,
  audience: Audience,
): Promise<Pick<State, "receipts" | "nextCursor">> {
  const { items, nextCursor } = await listPayments(engine.db.read, { limit: MAX_PAGE });
  const all = await withExcerpts(
    engine,
    items.map((payment) => receiptOf(payment, audience)),
    EXCERPT_BYTES,
  );
  let length = 0;
  const receipts = all.filter(
    (receipt, place) => (length += JSON.stringify(receipt).length) <= RECEIPTS_LENGTH || place === 0,
  );
  return { receipts, nextCursor: pageOf(items, receipts.length, cursorOf).nextCursor ?? nextCursor };
}

/** `keyedAgents` are those that the settings give a key. */
export async function readState(engine: PaymentEngine, audience: Audience, keyedAgents: string[]): Promise<State> {
  const { read } = engine.db;
  const now = engine.clock.now();
  const rules = await engine.rules.read(read);
  const halt = await readHalt(engine);
  const newest = await newestReceipts(engine, audience);
  return {
    modes: modesOf(engine),
    policy: rules.policy,
    policyVersion: rules.version,
    ...(await spendIn(read, allowanceLimit(rules, "purchase", now).scope)),
    ...newest,
    calibration: await calibrationOf(read, rules, now),
    agents: await agentsOf(read, [...Object.keys(rules.policy.agents), ...keyedAgents]),
    halt: halt ? { reason: halt.reason, by: halt.by, at: isoTime(halt.at) } : null,
  };
}
