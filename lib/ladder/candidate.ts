import { fingerprintOf } from "@/lib/core/json";
import { type Micros, usd } from "@/lib/core/money/usd";
import { parsePayee, type Payee, payeeOf } from "@/lib/screening/payee";
import type { Intent } from "./intent";

/** An intent with the values that the rules compare worked out once. */
export interface Candidate {
  intent: Intent;
  kind: "purchase" | "invoice";
  payee: Payee;
  amountMicros: Micros;
  /** The URL's host. Absent without a URL, or when the host is no name at all. */
  urlHost?: Payee;
}

export function candidateOf(intent: Intent): Candidate {
  const host = intent.url === undefined ? undefined : parsePayee(new URL(intent.url).hostname, "any");
  return {
    intent,
    kind: intent.invoice ? "invoice" : "purchase",
    payee: payeeOf(intent.payee),
    amountMicros: usd(intent.amountUsd),
    urlHost: host && "payee" in host ? host.payee : undefined,
  };
}

/** What tells one request body from another. */
export function bodyKeyOf({ body, content }: Pick<Intent, "body" | "content">): unknown {
  return content ? { sha256: content.formSha256 ?? content.sha256 } : body;
}

/** Equal for two intents that ask for the same purchase, however each describes it. */
export function purchaseFingerprint(intent: Intent): string {
  const { payee, amountUsd, url, method, invoice, mandateId } = intent;
  return fingerprintOf({ payee, amountUsd, url, method, body: bodyKeyOf(intent), invoice, mandateId });
}

/** "INV-0042" and "inv 0042" are one invoice. */
export function referenceKeyOf(reference: string): string {
  return reference
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");
}

export function invoiceKeyOf({ intent, payee }: Candidate): string | undefined {
  return intent.invoice && `${payee.group} ${referenceKeyOf(intent.invoice.reference)}`;
}

export function isUnderMandate({ kind, intent }: Pick<Candidate, "kind" | "intent">): boolean {
  return kind === "purchase" && intent.mandateId !== undefined;
}
