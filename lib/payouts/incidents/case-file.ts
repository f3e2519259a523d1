import { and, eq, isNull, sql as raw } from "drizzle-orm";
import { TripwireError } from "@/lib/core/errors";
import { supplierMessages } from "@/lib/db/schema/payout-agent";
import { attempts, conversions, incidents, suppliers } from "@/lib/db/schema/payouts";
import { prepared } from "@/lib/db/prepared";
import type { Sql, Tx } from "@/lib/db/sql";
import type { Policy } from "@/lib/ladder/policy";
import { countFor } from "@/lib/ladder/quorum";
import { haltWithin, readHalt } from "@/lib/safety/halt";
import { payeeOf } from "@/lib/screening/payee";
import type { Payouts } from "@/lib/payouts/context";
import type { CaseFile, Facts, Supplier } from "./facts";
import { broughtUpToDate, type MarketReading, readMarket } from "@/lib/payouts/decide/market";
import type { Market } from "@/lib/payouts/decide/funding-plan";

const key = raw.placeholder("key");

const selectIncident = prepared((sql) => sql.select().from(incidents).where(eq(incidents.id, key)));
const selectAttempts = prepared((sql) =>
  sql.select().from(attempts).where(eq(attempts.incidentId, key)).orderBy(attempts.seq),
);
const selectConversions = prepared((sql) =>
  sql.select().from(conversions).where(eq(conversions.incidentId, key)).orderBy(conversions.seq),
);
const selectUnread = prepared((sql) =>
  sql
    .select({ id: supplierMessages.id })
    .from(supplierMessages)
    .where(and(eq(supplierMessages.incidentId, key), isNull(supplierMessages.reading)))
    .orderBy(supplierMessages.seq),
);
const selectSupplier = prepared((sql) => sql.select().from(suppliers).where(eq(suppliers.payee, key)));

export function findSupplier(sql: Sql, payee: string): Promise<Supplier | undefined> {
  return selectSupplier(sql).get({ key: payee });
}

async function load(sql: Sql, id: string, policy: Policy, halted: boolean): Promise<CaseFile> {
  const incident = await selectIncident(sql).get({ key: id });
  if (!incident)
    throw new TripwireError("not_found", "There is no incident with that id. List the incidents to find it.");
  const people = countFor(policy, incident.valueMicros);
  return {
    incident,
    attempts: await selectAttempts(sql).all({ key: id }),
    conversions: await selectConversions(sql).all({ key: id }),
    unreadMessages: (await selectUnread(sql).all({ key: id })).map((message) => message.id),
    supplier: await findSupplier(sql, incident.payee),
    payeeDenied: payeeOf(incident.payee).coveredBy.some((name) => policy.denyList.includes(name)),
    halted,
    policy: policy.payouts,
    ...(people > 1 && { quorum: people }),
  };
}

/** For showing and for planning. Whatever commits to moving money reads `caseFileIn` instead. */
export async function readCaseFile({ db, engine }: Payouts, id: string): Promise<CaseFile> {
  const { policy } = await engine.rules.read(db.read);
  return load(db.read, id, policy, (await readHalt(engine)) !== undefined);
}

export async function caseFileIn(tx: Tx, { engine }: Payouts, id: string): Promise<CaseFile> {
  const { policy } = await engine.rules.within(tx);
  return load(tx.sql, id, policy, (await haltWithin(engine, tx)) !== undefined);
}

/** For a decision that commits nothing. */
export function factsNow({ paidHoldMs, clock }: Payouts, file: CaseFile, market?: Market): Facts {
  return { ...file, market, paidHoldMs, now: clock.now() };
}

export async function factsIn(
  tx: Tx,
  payouts: Payouts,
  id: string,
  reading: MarketReading | undefined,
): Promise<Facts> {
  const market = reading && (await broughtUpToDate(tx.sql, reading));
  return { ...(await caseFileIn(tx, payouts, id)), market, paidHoldMs: payouts.paidHoldMs, now: tx.now };
}

/** Runs the job on the case file as it stands under the write lock. */
export function withCaseFile<Result>(
  payouts: Payouts,
  id: string,
  job: (tx: Tx, file: CaseFile) => Promise<Result>,
): Promise<Result> {
  return payouts.db.write(async (tx) => job(tx, await caseFileIn(tx, payouts, id)));
}

/** Reads the wallets if a decision could need them, then runs the job on the facts as they stand under the write lock. */
export async function withFacts<Result>(
  payouts: Payouts,
  id: string,
  job: (tx: Tx, facts: Facts) => Promise<Result>,
): Promise<Result> {
  const reading = await readMarket(payouts, await readCaseFile(payouts, id));
  return payouts.db.write(async (tx) => job(tx, await factsIn(tx, payouts, id, reading)));
}
