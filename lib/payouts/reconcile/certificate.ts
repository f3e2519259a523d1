import { createHmac } from "node:crypto";
import { and, desc, eq, isNull } from "drizzle-orm";
import { canonicalJson, fingerprintOf } from "@/lib/core/json";
import { certificates, sealedCertificates } from "@/lib/db/schema/payouts";
import type { Sql, Tx } from "@/lib/db/sql";
import type { Head } from "@/lib/ledger/chain";
import type { Money } from "@/lib/core/money/currency";
import { newId } from "@/lib/system/ids";
import { sameSecret } from "@/lib/system/keys";
import type { Transfer, WalletLine } from "@/lib/payouts/bank";
import type { Payouts } from "@/lib/payouts/context";
import { type Incident, type InvoiceNames, namesOf } from "@/lib/payouts/incidents/facts";
import { addToTotal, changesTo, eventFor, handToOwner, insertSealed } from "@/lib/payouts/incidents/records";
import { isAsSealed } from "@/lib/ledger/seals";

/** What the Closer found. */
export interface Reconciliation {
  owed: Money;
  received: Money;
  /** If so, `received` is only what was sent. A certificate of release 0.1.0 does not say. */
  chargesShared?: boolean;
  fees: Money;
  refunds: Money;
  /** Of the transfers, in the invoice's wallet. Conversions are listed apart. */
  netWalletMovement: Money;
  transfers: (Pick<Transfer, "id" | "shortReference" | "status" | "failureCode" | "fee"> & { lines: WalletLine[] })[];
  conversions: { id: string; status: string; rate: string; buy: Money; sell: Money; lines: WalletLine[] }[];
}

export interface CertificateBody extends Reconciliation, InvoiceNames {
  incidentId: string;
  issuedAt: number;
  issuedBy: string;
  bank: { name: string; mode: string };
  /** The last event before this certificate. */
  ledgerHead: Head;
}

export interface Certificate {
  id: string;
  body: CertificateBody;
  fingerprint: string;
  signature: string;
  status: "valid" | "revoked" | "altered";
  revokedAt?: number;
  revokedBecause?: string;
}

const changeCertificate = changesTo(sealedCertificates, (row) => row.incidentId);

function signatureOver({ certificateKey }: Payouts, body: CertificateBody): string {
  return createHmac("sha256", certificateKey).update(canonicalJson(body)).digest("hex");
}

export async function issueCertificate(
  tx: Tx,
  payouts: Payouts,
  incident: Incident,
  found: Reconciliation,
  by: string,
): Promise<void> {
  const incidentId = incident.id;
  const body: CertificateBody = {
    incidentId,
    ...namesOf(incident),
    issuedAt: tx.now,
    issuedBy: by,
    ...found,
    bank: { name: payouts.bank.name, mode: payouts.bank.mode },
    ledgerHead: await payouts.ledger.head(tx),
  };
  const id = newId("cert", tx.now);
  const times = { issuedAt: tx.now, tookMs: tx.now - incident.createdAt };
  const values = { id, incidentId, ...times, body, signature: signatureOver(payouts, body) };
  const text = "Every wallet line ties. Certificate signed.";
  const data = { certificateId: id, fingerprint: fingerprintOf(body) };
  const event = eventFor(incidentId, { type: "certificate.issued", actor: by, text, data });
  await insertSealed(tx, payouts, sealedCertificates, values, event);
  await addToTotal(tx, "certified");
}

export async function revokeCertificate(tx: Tx, payouts: Payouts, incident: Incident, reason: string): Promise<void> {
  const isStanding = and(eq(certificates.incidentId, incident.id), isNull(certificates.revokedAt));
  for (const { id } of await tx.sql.select({ id: certificates.id }).from(certificates).where(isStanding)) {
    const event = { type: "certificate.revoked", text: `Certificate revoked: ${reason}`, data: { certificateId: id } };
    await changeCertificate(tx, payouts, id, { revokedAt: tx.now, revokedBecause: reason }, event);
    await addToTotal(tx, "certified", -1);
  }
}

/** Hands the incident to a person, and revokes its certificate if it has one. */
export async function revokeAndEscalate(tx: Tx, payouts: Payouts, incident: Incident, reason: string): Promise<void> {
  await revokeCertificate(tx, payouts, incident, reason);
  await handToOwner(tx, payouts, incident, reason);
}

/** Newest first. */
export function listCertificates(sql: Sql, incidentId: string): Promise<{ id: string; issuedAt: number }[]> {
  const { id, issuedAt, seq } = certificates;
  return sql
    .select({ id, issuedAt })
    .from(certificates)
    .where(eq(certificates.incidentId, incidentId))
    .orderBy(desc(seq));
}

/** The incident's latest certificate or the one named, with its signature checked on every read. */
export async function readCertificate(
  payouts: Payouts,
  incidentId: string,
  id?: string,
): Promise<Certificate | undefined> {
  const { db } = payouts;
  const [row] = await db.read
    .select()
    .from(certificates)
    .where(and(eq(certificates.incidentId, incidentId), id ? eq(certificates.id, id) : undefined))
    .orderBy(desc(certificates.seq))
    .limit(1);
  if (!row) return undefined;
  const body = row.body as CertificateBody;
  const isSigned = sameSecret(row.signature, signatureOver(payouts, body)) && body.incidentId === incidentId;
  // The signature cannot cover a revocation, which comes later. The ledger does.
  const genuine =
    isSigned && (row.revokedAt !== null || (await isAsSealed(payouts, db.read, sealedCertificates, row.id)));
  return {
    id: row.id,
    body,
    fingerprint: fingerprintOf(body),
    signature: row.signature,
    status: !genuine ? "altered" : row.revokedAt === null ? "valid" : "revoked",
    revokedAt: row.revokedAt ?? undefined,
    revokedBecause: row.revokedBecause ?? undefined,
  };
}
