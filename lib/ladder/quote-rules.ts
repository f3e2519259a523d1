import { formatUsd, type Micros } from "@/lib/core/money/usd";
import { denials } from "./blocks";
import type { Finding } from "./codes";
import type { RuleInput } from "./facts";

export function priceAboveAmount({ candidate }: RuleInput, priceMicros: Micros): Finding[] {
  if (priceMicros <= candidate.amountMicros) return [];
  const reason = `The merchant asks ${formatUsd(priceMicros)}, more than the ${formatUsd(candidate.amountMicros)} requested.`;
  return [{ code: "price_above_amount", reason }];
}

/** The wallets a payee may be paid at. Undefined when any will do: it rotates them, or this is the first. */
function expectedWallets({ candidate, rules, facts: { trust } }: RuleInput): string[] | undefined {
  const listed = rules.known.entryFor(candidate.payee)?.payTo;
  if (Array.isArray(listed)) return listed;
  return listed === "rotating" || trust.rotating || trust.wallets.length === 0 ? undefined : trust.wallets;
}

/** Judges where a quote would send the money. `wallets` are canonical. */
export function walletFindings(input: RuleInput, wallets: string[]): Finding[] {
  const { payee, intent } = input.candidate;
  const denied = denials(wallets, intent.agentId, input.rules);
  const expected = payee.kind === "wallet" ? [payee.id] : expectedWallets(input);
  const strangers = expected ? wallets.filter((wallet) => !expected.includes(wallet)) : [];
  if (strangers.length === 0) return denied;
  const asked = `The merchant asks to be paid at ${strangers.join(", ")}`;
  if (payee.kind === "wallet") return [...denied, { code: "url_not_payee", reason: `${asked}, not at ${payee.id}.` }];
  const reason = `${asked}, but ${payee.group} is known at ${expected?.[0]}.`;
  return [...denied, { code: "pay_to_changed", reason, evidence: { known: expected, offered: strangers } }];
}
