import { and, desc, eq, inArray, like, notExists, type SQL, sum } from "drizzle-orm";
import { z } from "zod";
import { CURRENCIES, type Money } from "@/lib/core/money/currency";
import type { Micros } from "@/lib/core/money/usd";
import { strictObject } from "@/lib/core/validation";
import { bySeq, readPage } from "@/lib/db/paging";
import { ledgerEvents } from "@/lib/db/schema/ledger";
import { attempts, certificates, incidents, payoutTotals } from "@/lib/db/schema/payouts";
import type { Sql } from "@/lib/db/sql";
import { floorMinorOf } from "@/lib/ladder/payout-policy";
import { readBankFees } from "@/lib/payments/limits/tallies";
import type { Mode } from "@/lib/payments/ports";
import type { Payouts } from "@/lib/payouts/context";
import type { Summary } from "@/lib/payouts/decide/recommendation";
import { amountOf, type Incident, type InvoiceNames, namesOf } from "@/lib/payouts/incidents/facts";
import { type HistoryEntry, readHistory } from "./history";
import { IS_UNFINISHED } from "@/lib/payouts/incidents/records";
import { countNeedingOwner, NEEDS_A_PERSON } from "./needs";

const MEDIAN_OF_LATEST = 201;

export const incidentQuerySchema = strictObject({
  show: z.enum(["all", "open", "needs_owner", "closed"]).default("all"),
  cursor: z.coerce.number().int().positive().optional(),
  limit: z.coerce.number().int().min(1).max(200).default(50),
});

export type IncidentQuery = z.output<typeof incidentQuerySchema>;

type Progress = Pick<Incident, "id" | "createdAt" | "state" | "needsOwner" | "deferredUntil" | "escalation">;

export interface IncidentLine extends InvoiceNames, Progress {
  amount: Money;
  /** Absent for the moment before the first assessment. */
  summary?: Summary;
  lastReaction?: HistoryEntry;
  lastAgentAction?: HistoryEntry;
}

export interface IncidentPage {
  incidents: IncidentLine[];
  nextCursor: number | null;
}

export interface Metrics {
  incidents: number;
  needsOwner: number;
  certified: number;
  /** Actions that code refused. */
  refused: number;
  /** The value of the invoices whose replacement was refused, and that have no transfer paid or on its way. */
  heldBackMicros: Micros;
  autoReplaced: number;
  /** What the bank has charged for transfers. */
  feeMicros: Micros;
  medianMsToCertify: number | null;
}

export interface Wallet {
  balance: Money;
  floor: Money;
}

export interface Board extends IncidentPage {
  bank: { name: string; mode: Mode; canSimulate: boolean };
  metrics: Metrics;
  /** Null when the bank could not be read. */
  wallets: Wallet[] | null;
  needsYou: IncidentPage;
}

const FILTERS = {
  all: undefined,
  open: IS_UNFINISHED,
  needs_owner: NEEDS_A_PERSON,
  closed: eq(incidents.state, "closed"),
};

async function lineOf(sql: Sql, incident: Incident): Promise<IncidentLine> {
  const { id, createdAt, state, needsOwner, deferredUntil, escalation } = incident;
  const latest = async (only: SQL): Promise<HistoryEntry | undefined> =>
    (await readHistory(sql, id, { limit: 1, only })).items[0];
  const progress: Progress = { id, createdAt, state, needsOwner, deferredUntil, escalation };
  return {
    ...progress,
    ...namesOf(incident),
    amount: amountOf(incident),
    summary: (incident.summary ?? undefined) as Summary | undefined,
    lastReaction: await latest(eq(ledgerEvents.type, "incident.reaction")),
    lastAgentAction: await latest(like(ledgerEvents.actor, "agent:%")),
  };
}

/** Newest first, from the database alone. */
async function listIncidents({ db }: Payouts, { show, cursor, limit }: IncidentQuery): Promise<IncidentPage> {
  const keyset = { ...bySeq(incidents), descending: true, where: FILTERS[show], after: cursor, limit };
  const { items, nextCursor } = await readPage(db.read.select().from(incidents), keyset);
  return { incidents: await Promise.all(items.map((incident) => lineOf(db.read, incident))), nextCursor };
}

async function sumHeldBack(sql: Sql): Promise<Micros> {
  const isOpen = and(eq(attempts.incidentId, incidents.id), inArray(attempts.state, ["intent", "live", "paid"]));
  const isUnpaid = notExists(sql.select({ id: attempts.id }).from(attempts).where(isOpen));
  const [row] = await sql
    .select({ micros: sum(incidents.valueMicros) })
    .from(incidents)
    .where(and(IS_UNFINISHED, eq(incidents.heldBack, true), isUnpaid));
  return Number(row?.micros ?? 0);
}

export async function readMetrics({ db }: Payouts): Promise<Metrics> {
  const totals = await db.read.select().from(payoutTotals);
  const latest = await db.read
    .select({ ms: certificates.tookMs })
    .from(certificates)
    .orderBy(desc(certificates.seq))
    .limit(MEDIAN_OF_LATEST);
  const times = latest.map(({ ms }) => ms).sort((a, b) => a - b);
  return {
    ...{ incidents: 0, certified: 0, refused: 0, autoReplaced: 0 },
    ...Object.fromEntries(totals.map(({ name, value }) => [name, value])),
    heldBackMicros: await sumHeldBack(db.read),
    feeMicros: await readBankFees(db.read),
    needsOwner: await countNeedingOwner(db.read),
    medianMsToCertify: times[Math.floor(times.length / 2)] ?? null,
  };
}

/** Every wallet that holds money or has a floor. */
async function readWallets({ db, bank, engine }: Payouts): Promise<Wallet[]> {
  const { policy } = await engine.rules.read(db.read);
  const balances = await bank.balances();
  return CURRENCIES.map((currency) => ({
    balance: { minor: balances[currency] ?? 0, currency },
    floor: { minor: floorMinorOf(policy.payouts, currency), currency },
  })).filter(({ balance, floor }) => balance.minor !== 0 || floor.minor !== 0);
}

export async function readBoard(payouts: Payouts, query: IncidentQuery): Promise<Board> {
  const bank = { name: payouts.bank.name, mode: payouts.bank.mode, canSimulate: payouts.sandbox !== undefined };
  const [page, needsYou, metrics, wallets] = await Promise.all([
    listIncidents(payouts, query),
    listIncidents(payouts, { show: "needs_owner", limit: 20 }),
    readMetrics(payouts),
    readWallets(payouts).catch(() => null),
  ]);
  return { ...page, bank, metrics, wallets, needsYou };
}
