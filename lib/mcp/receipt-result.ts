import type { CallToolResult } from "@modelcontextprotocol/server";
import { formatUsd, usd } from "@/lib/core/money/usd";
import { freesRequestKey } from "@/lib/ladder/codes";
import { fullReceipt } from "@/lib/payments/receipts/responses";
import type { Receipt, Status, Step } from "@/lib/payments/receipts/schema";
import { isAnswered, isFinished, type Payment } from "@/lib/payments/state/payment";
import type { Runtime } from "@/lib/runtime/runtime";
import { adviceOn, answerResult, quoted, storedAnswer } from "./answer";
import { toolResult } from "./tool";

const KEEP_WAITING =
  "Do not submit it again or pay another way. Call tripwire_receipt with its id and waitSeconds to keep waiting.";
const REPEAT = "This call repeats an earlier one, and this is that same payment: nothing new was bought.";

const GUIDANCE: Record<Status, string> = {
  approved: "It was paid. Do not pay for it again.",
  blocked: "Nothing was paid. Do not retry, reword or split it, and do not pay another way. Tell the user why.",
  pending_network: "It is still being checked.",
  pending_human: "It is waiting for the owner.",
  paying: "It passed and is being paid.",
  payment_unknown: "It may have been paid. Do not retry it and do not pay another way. The owner has to check it.",
};

export interface Showing {
  isRepeat?: boolean;
  /** Where in the answer the page starts. */
  offset?: number;
  /** How to come back for a payment that is not finished. */
  comeBack?: string;
}

function verdictOn({ status, code, response, payment }: Receipt): string {
  if (payment?.errorCode === "nothing_charged" || (payment && code === "nothing_to_pay"))
    return "The merchant charged nothing for it, which is no fault.";
  if (code === "nothing_to_pay")
    return "The merchant answered without asking for payment, which is no fault. To poll it, use tripwire_fetch.";
  if (code === "price_unreadable") {
    const later = response
      ? "If the merchant's answer is a passing fault, it may be sent again later"
      : "It may be sent again once the cause is gone";
    return `Nothing was paid, as no price could be read. ${later}, with the same requestKey. Do not pay another way.`;
  }
  const mayReturn = code && freesRequestKey(code);
  return mayReturn
    ? `${GUIDANCE[status]} Once the owner says so, it may be sent with the same requestKey.`
    : GUIDANCE[status];
}

function notesOn({ payment, response }: Receipt): string[] {
  const notes: string[] = [];
  if (payment?.state === "returned") notes.push("The bank has since sent it back, and the owner is handling that.");
  if (payment?.mode === "mock")
    notes.push(`The rail is a mock: no real money moved${response ? "" : ", and no merchant was called"}.`);
  return notes;
}

function stepLine({ tier, name, mode, outcome, codes, reasons }: Step): string {
  const flagged = codes.length > 0 ? ` [${codes.join(", ")}]` : "";
  return `- Tier ${tier}, ${name}${mode === "mock" ? " (mock)" : ""}: ${outcome}${flagged} ${quoted(reasons.join(" "))}`;
}

/** A payment as a model is told it. Whoever holds the key, a model is never shown an approval link. */
export async function receiptResult(runtime: Runtime, known: Payment, showing: Showing): Promise<CallToolResult> {
  const { isRepeat, offset = 0, comeBack = KEEP_WAITING } = showing;
  const receipt = await fullReceipt(runtime, known, "agent");
  const { id, status, code, intent, steps, payment, response } = receipt;
  const answer = response && (await storedAnswer(runtime, response, known, offset));
  const receiptUrl = `${runtime.config.publicUrl.replace(/\/+$/, "")}/r/${id}`;
  const guidance = [
    verdictOn(receipt),
    ...(isFinished(known) ? [] : [isAnswered(status) ? `The answer is still arriving. ${comeBack}` : comeBack]),
    ...notesOn(receipt),
    ...(answer ? adviceOn(answer, `tripwire_receipt with id ${id}`) : []),
    ...(isRepeat ? [REPEAT] : []),
  ].join(" ");
  const amount = formatUsd(usd(receipt.amountUsd));
  const railSaid = payment?.userMessage ?? payment?.error;
  const lines = [
    `${status.toUpperCase()}${code ? ` (${code})` : ""}: ${amount} to ${intent.payee}`,
    guidance,
    ...(receipt.lessons ?? []).map((lesson) => `The owner's lesson ${quoted(lesson)}`),
    `Receipt ${id}: ${receiptUrl}`,
    ...(intent.requestKey ? [`requestKey: ${quoted(intent.requestKey)}`] : []),
    "Checks (their reasons may quote the vendor):",
    ...steps.map(stepLine),
    ...(railSaid ? [`The rail said: ${quoted(railSaid)}`] : []),
  ];
  // Some clients show a model the structured content alone, so the guidance is in both.
  const fields = { guidance, receiptUrl, ...receipt };
  if (!answer) return toolResult(lines.join("\n"), fields);
  return answerResult(lines, fields, answer, `The whole body is at GET /api/receipts/${id}/response.`);
}
