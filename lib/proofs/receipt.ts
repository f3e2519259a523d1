import { eq } from "drizzle-orm";
import { sha256 } from "@/lib/core/json";
import { isoTime } from "@/lib/core/time";
import { ledgerEvents } from "@/lib/db/schema/ledger";
import { sealedPayments } from "@/lib/db/schema/payments";
import { subjectOf } from "@/lib/ledger/chain";
import { latestEvents } from "@/lib/ledger/ledger";
import { requireAsSealed } from "@/lib/ledger/seals";
import { receiptOf } from "@/lib/payments/receipts/receipt";
import type { Payment } from "@/lib/payments/state/payment";
import { requirePayment } from "@/lib/payments/state/rows";
import { type Proof, type Prover, signProof } from "./sign";

/** An address may hold a secret in its query, so only its host is named. */
function requestClaims({ intent: { url, method, content, body } }: Payment): object | undefined {
  if (url === undefined) return undefined;
  const bodySha256 = content?.sha256 ?? (body === undefined ? undefined : sha256(JSON.stringify(body)));
  return { method, host: new URL(url).host, urlSha256: sha256(url), bodySha256 };
}

/** `how` tells a passkey from a token or a wallet. With `releasedWith`, it was that other payment which they saw. */
function approvalClaims({ details }: Payment): object[] | undefined {
  return details.answers?.map(({ personId, name, answer, at, how, releasedWith }) => ({
    personId,
    name,
    answer,
    at: isoTime(at),
    how,
    releasedWith,
  }));
}

/** Each claim is picked by name, so that no free text, header value or bought content can come along. */
function claimsOf(payment: Payment): object {
  const receipt = receiptOf(payment, "agent");
  const { id, status, code, intent, policyVersion, createdAt, decidedAt, response, payment: result } = receipt;
  return {
    id,
    status,
    code,
    agentId: intent.agentId,
    payee: intent.payee,
    amountUsd: receipt.amountUsd,
    invoice: intent.invoice,
    createdAt,
    decidedAt,
    policyVersion,
    request: requestClaims(payment),
    response: response && {
      status: response.status,
      sha256: response.sha256,
      bytes: response.bytes,
      incomplete: response.incomplete,
    },
    checks: receipt.steps.map(({ tier, kind, outcome, mode }) => ({ tier, kind, outcome, mode })),
    approvals: approvalClaims(payment),
    transaction: result && {
      state: result.state,
      rail: result.rail,
      mode: result.mode,
      chain: result.chain,
      txHash: result.txHash,
      vouchedBy: result.vouchedBy,
      resolvedBy: result.resolvedBy,
    },
  };
}

/** Signs a payment as it stands now, unless its row was changed behind the ledger's back. */
export async function proveReceipt(prover: Prover, id: string): Promise<Proof> {
  // Under the write lock, so that the row, its seal and its place in the ledger are of one moment.
  const claims = await prover.db.write(async ({ sql }) => {
    await requireAsSealed(prover, sql, sealedPayments, id);
    const [seal] = await latestEvents(sql, eq(ledgerEvents.subject, subjectOf(sealedPayments, id)));
    return { ...claimsOf(await requirePayment(sql, id)), ledger: seal && { seq: seal.seq, hash: seal.hash } };
  });
  return signProof(prover, "receipt", claims);
}
