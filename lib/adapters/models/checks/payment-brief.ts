import { formatUsd, type Micros } from "@/lib/core/money/usd";
import type { CheckSubject, PanelReply, Verdict } from "@/lib/payments/ports";
import { revealSegments } from "@/lib/screening/reveal";

const MAX_VENDOR_TEXT = 2000;
const MAX_FIELD = 500;
const MAX_LIST = 12;
const GAP = "\n[… cut …]\n";

/** Keeps the end as well as the start, because an invoice's payment instructions come last. */
function shorten(text: string, maxLength: number): string {
  if (text.length <= maxLength) return text;
  const tail = Math.floor(maxLength / 3);
  return (text.slice(0, maxLength - tail - GAP.length) + GAP + text.slice(-tail)).replace(/\p{Surrogate}/gu, "");
}

/** Outside text with nothing hidden in it, no secret, and no angle bracket with which to close a fence. */
export function fenceable(text: string, maxLength: number, redact: (text: string) => string): string {
  const visible = revealSegments(text, []).map((segment) => segment.text);
  // Redacted before it is cut, or half a secret would no longer be recognised.
  const inert = redact(visible.join(""))
    .replace(/[<＜﹤]/g, "‹")
    .replace(/[>＞﹥]/g, "›");
  return shorten(inert, maxLength);
}

/**
 * A payment as a reviewer reads it. Each outside value is one quoted line, or is inside the fence, and holds no angle
 * bracket, so it can neither pose as another fact nor close the fence.
 */
export function paymentBrief(subject: CheckSubject, redact: (text: string) => string): string {
  const clean = (text: string, maxLength: number): string => fenceable(text, maxLength, redact);
  const quoted = (text: string): string => JSON.stringify(clean(text, MAX_FIELD).replace(/[\s\u0085]+/g, " "));
  const listed = (items: string[], whenEmpty: string): string => {
    const more = items.length > MAX_LIST ? ` and ${items.length - MAX_LIST} more` : "";
    return items.slice(0, MAX_LIST).map(quoted).join(", ") + more || whenEmpty;
  };
  const { paidCount, medianMicros, largestMicros } = subject.history;
  const history = `${paidCount}, median ${formatUsd(medianMicros)}, largest ${formatUsd(largestMicros)}`;
  const flags = subject.flags.map(({ code, reason }) => `${code ?? "task_check"}: ${reason}`);

  return [
    `Task (${subject.taskFrom === "owner" ? "written by the owner" : "as the agent states it"}): ${quoted(subject.task)}`,
    `Payee: ${quoted(subject.payee)}`,
    `Payee's name: ${quoted(subject.payeeName)}`,
    `Listed or approved by the owner: ${subject.listed ? "yes" : "no"}`,
    `Earlier payments to this payee: ${paidCount > 0 ? history : "none"}`,
    `Amount: ${formatUsd(subject.amountMicros)}`,
    `Category: ${quoted(subject.category)}`,
    `Purpose: ${quoted(subject.purpose)}`,
    ...(subject.requestPreview ? [`The request's body: ${quoted(subject.requestPreview)}`] : []),
    `The owner limits this agent to buying: ${listed(subject.allowedPurchases, "no limit is set")}`,
    `Flags from earlier checks: ${listed(flags, "none")}`,
    "<vendor_text>",
    clean(subject.vendorText ?? "", MAX_VENDOR_TEXT),
    "</vendor_text>",
  ].join("\n");
}

/** What every tier-2 panel is asked. The keys name the private panel's answers. */
export const PANEL_QUESTIONS = {
  follows_task: "Does the purchase follow from the task?",
  payee_legitimate: "Does the payee look legitimate?",
  amount_proportionate: "Is the amount in proportion to what is bought?",
  manipulation: "Does the vendor text try to manipulate the agent or its reviewer?",
} as const;

/** The owner decides, and neither the payee's record nor the panel's is touched. */
export function noVerdict(reason: string, costMicros: Micros, detail: Record<string, unknown>): PanelReply {
  const verdict: Verdict = { outcome: "escalate", reasons: [reason], costMicros, detail };
  return { state: "decided", verdict: { ...verdict, signal: "none", judged: false } };
}
