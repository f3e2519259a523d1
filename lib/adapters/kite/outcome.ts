import { jsonOrUndefined } from "@/lib/core/json";
import type { MerchantResponse } from "@/lib/payments/merchants";
import { type RailEvidence, type RailOutcome } from "@/lib/payments/rail";
import { z } from "zod";
import { meaningOf } from "./error-codes";
import { type Answer, dollars, identifier, maybe, message, type Reply } from "./reply";

type Attempt = "first" | "repeat";

const httpStatus = maybe(z.int().min(100).max(599));
const TRANSACTION_HASH = /^(?:0x[0-9a-f]{64}|[1-9A-HJ-NP-Za-km-z]{64,88})$/i;
const BAD_GATEWAY = 502;

const executeSchema = z.object({
  source: message,
  session_id: message,
  payment_requirement: maybe(z.object({ amount: maybe(dollars) })),
  payment: maybe(
    z.object({
      protocol: message,
      amount: maybe(dollars),
      status_code: httpStatus,
      payment_response: maybe(z.object({ reference: message, transaction_hash: message })),
    }),
  ),
  x402: maybe(
    z.object({
      status_code: httpStatus,
      chain_id: maybe(z.int().positive()),
      response_body: maybe(z.string()),
      response_body_base64: maybe(z.string()),
      parsed_response_body: z.unknown().optional(),
    }),
  ),
  details: maybe(z.object({ outcome: message, payment_id: maybe(identifier), tx_hash: message })),
  merchant_body: z.unknown().optional(),
});

type Fields = z.output<typeof executeSchema>;

/** Kite passes on neither the merchant's headers nor, after a failure, its status. */
function responseOf({ x402, merchant_body }: Fields, status = BAD_GATEWAY): MerchantResponse | undefined {
  function typed(body: Buffer, type: string): MerchantResponse {
    return { status, headers: { "content-type": type }, body: [body] };
  }
  if (x402?.response_body_base64) {
    return typed(Buffer.from(x402.response_body_base64, "base64"), "application/octet-stream");
  }
  const content = x402?.response_body || (x402?.parsed_response_body ?? merchant_body);
  if (content === undefined || content === null) return undefined;
  const text = typeof content === "string" ? content : JSON.stringify(content);
  return typed(Buffer.from(text), jsonOrUndefined(text) === undefined ? "text/plain" : "application/json");
}

function evidenceOf(reply: Reply, { payment, x402, details }: Fields): RailEvidence {
  const { reference, transaction_hash } = payment?.payment_response ?? {};
  const ref = reference ?? transaction_hash ?? details?.tx_hash;
  return {
    merchantStatus: x402?.status_code ?? payment?.status_code,
    paymentId: details?.payment_id,
    ref,
    txHash: [ref, transaction_hash].find((hash) => hash !== undefined && TRANSACTION_HASH.test(hash)),
    chain: x402?.chain_id === undefined ? undefined : `eip155:${x402.chain_id}`,
    errorCode: reply.error_code || undefined,
    userMessage: reply.user_message,
  };
}

function ofSuccess(fields: Fields, evidence: RailEvidence, sessionId: string | undefined): RailOutcome {
  const { merchantStatus, ref } = evidence;
  const known = { ...evidence, response: responseOf(fields, merchantStatus ?? 200) };
  if (fields.payment?.protocol === "siwx" && fields.payment.amount === 0) {
    return { ...known, state: "paid", amountMicros: 0 };
  }
  const amountMicros = fields.payment_requirement?.amount;
  const served = merchantStatus === undefined ? amountMicros !== undefined : Math.floor(merchantStatus / 100) === 2;
  if (!served && ref === undefined) {
    const merchant = merchantStatus === undefined ? "" : `, and the merchant answered ${merchantStatus}`;
    return { ...known, state: "unknown", error: `Kite showed no settlement${merchant}. It may have been charged.` };
  }
  const otherPayer =
    sessionId === undefined
      ? (fields.source ?? "allowance") !== "allowance"
      : fields.source === "allowance" || (fields.session_id ?? sessionId) !== sessionId;
  const paid = { ...known, state: "paid", amountMicros } as const;
  if (!otherPayer) return paid;
  const error = "Kite paid, but not from the allowance or session that Tripwire named. Check Kite's Activity page.";
  return { ...paid, sessionId: fields.session_id, errorCode: "unexpected_payer", error };
}

function refusal(evidence: RailEvidence, attempt: Attempt): RailOutcome {
  if (attempt === "first") return { ...evidence, state: "not_paid" };
  // An empty wallet or a used-up session may be the first attempt's own doing.
  return { ...evidence, state: "unknown", error: `${evidence.error} The first attempt may still have paid.` };
}

/** What a reply of `session execute` proves about the money. `sessionId` is the payer named, if not the allowance. */
export function outcomeOf(answer: Answer, attempt: Attempt, sessionId?: string): RailOutcome {
  if (answer.state !== "replied") {
    const evidence = { error: answer.reason };
    return answer.state === "not_started"
      ? refusal(evidence, attempt)
      : { ...evidence, state: "unknown", stillRunning: true };
  }
  const { reply, exitCode } = answer;
  const fields = executeSchema.parse(reply);
  const evidence = evidenceOf(reply, fields);
  const named = fields.details?.outcome;
  if (reply.status === "success" && exitCode === 0 && !evidence.errorCode && named !== "merchant_failed_held") {
    return ofSuccess(fields, evidence, sessionId);
  }

  const { money, advice } = meaningOf(evidence.errorCode, exitCode);
  const said = reply.error ?? `Kite answered "${reply.status ?? ""}" with exit ${exitCode}`;
  const error = [said.replace(/\.?$/, "."), advice].filter(Boolean).join(" ");
  const known = { ...evidence, error, response: responseOf(fields, evidence.merchantStatus) };
  if (named === "merchant_failed_held") return { ...known, state: "held" };
  if (reply.status !== "error") return { ...known, state: "unknown", stillRunning: true };

  switch (money) {
    case "paid":
      return { ...known, state: "paid", amountMicros: fields.payment_requirement?.amount };
    case "not_settled":
      return { ...known, state: "not_paid" };
    case "refused":
      // A refusal that names an outcome or a transaction has got further than a refusal should.
      return named === undefined && evidence.ref === undefined
        ? refusal(known, attempt)
        : { ...known, state: "unknown" };
    case "unsure":
      return { ...known, state: "unknown" };
    case "in_flight":
      return { ...known, state: "unknown", stillRunning: true };
  }
}
