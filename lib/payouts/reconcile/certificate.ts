import { and, desc, eq, isNull } from "drizzle-orm";
import { fingerprintOf } from "@/lib/core/json";
import { certificates, sealedCertificates } from "@/lib/db/schema/payouts";
import type { Tx } from "@/lib/db/sql";
import type { Head } from "@/lib/ledger/chain";
import type { Money } from "@/lib/core/money/currency";
import { newId } from "@/lib/system/ids";
import { sameSecret } from "@/lib/system/keys";
import { signatureOver } from "@/lib/payouts/orders/approvals";
import type { WalletLine } from "@/lib/payouts/bank";
import type { Payouts } from "@/lib/payouts/context";
import type { Incident } from "@/lib/payouts/incidents/facts";
import { addToTotal, eventFor } from "@/lib/payouts/incidents/records";
import { isAsSealed } from "@/lib/ledger/seals";

/** What the Closer found. */
export interface Reconciliation {
  owed: Money;
  received: Money;
  fees: Money;
  refunds: Money;
  /** Of the transfers, in the invoice's wallet. Conversions are listed apart. */
  netWalletMovement: Money;
  transfers: {
    id: string;
    shortReference: string;
    status: string;
    failureCode?: string;
    fee: Money;
    lines: WalletLine[];
  }[];
  conversions: { id: string; status: string; rate: string; buy: Money; sell: Money; lines: WalletLine[] }[];
}

export interface CertificateBody extends Reconciliation {
  incidentId: string;
  paymentId: string;
  payee: string;
  supplierName: string;
  reference: string;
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

export async function issueCertificate(
  tx: Tx,
  payouts: Payouts,
  incident: Incident,
  found: Reconciliation,
  by: string,
): Promise<void> {
  const { id: incidentId, paymentId, payee, supplierName, reference } = incident;
  const body: CertificateBody = {
    incidentId,
    paymentId,
    payee,
    supplierName,
    reference,
    issuedAt: tx.now,
    issuedBy: by,
    ...found,
    bank: { name: payouts.bank.name, mode: payouts.bank.mode },
    ledgerHead: await payouts.ledger.head(tx),
  };
  const signature = signatureOver(payouts.keys.certificate, body);
  const row = await tx.sql
    .insert(certificates)
    .values({
      id: newId("cert", tx.now),
      incidentId,
      issuedAt: tx.now,
      tookMs: tx.now - incident.createdAt,
      body,
      signature,
    })
    .returning()
    .get();
  const data = { certificateId: row.id, fingerprint: fingerprintOf(body) };
  const incidentEvent = {
    type: "certificate.issued",
    actor: by,
    text: "Every wallet line ties. Certificate signed.",
    data,
  };
  await payouts.ledger.seal(tx, sealedCertificates, row, eventFor(incidentId, incidentEvent));
  await addToTotal(tx, "certified");
}

/** Does nothing when the incident has no standing certificate. */
export async function revokeCertificate(
  tx: Tx,
  { ledger }: Payouts,
  incidentId: string,
  because: string,
): Promise<void> {
  const [row] = await tx.sql
    .update(certificates)
    .set({ revokedAt: tx.now, revokedBecause: because })
    .where(and(eq(certificates.incidentId, incidentId), isNull(certificates.revokedAt)))
    .returning();
  if (!row) return;
  const incidentEvent = {
    type: "certificate.revoked",
    text: `Certificate revoked: ${because}`,
    data: { certificateId: row.id },
  };
  await ledger.seal(tx, sealedCertificates, row, eventFor(incidentId, incidentEvent));
  await addToTotal(tx, "certified", -1);
}

/** The incident's latest certificate, with its signature checked on every read. */
export async function readCertificate(payouts: Payouts, incidentId: string): Promise<Certificate | undefined> {
  const { db, keys } = payouts;
  const [row] = await db.read
    .select()
    .from(certificates)
    .where(eq(certificates.incidentId, incidentId))
    .orderBy(desc(certificates.seq))
    .limit(1);
  if (!row) return undefined;
  const body = row.body as CertificateBody;
  const isSigned = sameSecret(row.signature, signatureOver(keys.certificate, body)) && body.incidentId === incidentId;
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
