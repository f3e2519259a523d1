import { z } from "zod";
import { type Micros, usd } from "@/lib/core/money/usd";
import { NO_TRUST } from "@/lib/ladder/calibration";
import { type Code, effectOf, type Finding } from "@/lib/ladder/codes";
import type { RuleInput } from "@/lib/ladder/facts";
import { walletFindings } from "@/lib/ladder/quote-rules";
import { type Payment, priceOf } from "@/lib/payments/state/payment";
import type { Decision } from "./report";

const PRICE_CODES: Code[] = ["duplicate_charge", "split_payment"];

const shownSchema = z.object({ payTo: z.array(z.string()), priceUsd: z.number() });

/** A payment that was blocked by its quote keeps it only in its step. */
function shownQuote({ details }: Payment): z.output<typeof shownSchema> | undefined {
  const shown = details.steps[0]?.detail?.priceQuote;
  return shown ? shownSchema.safeParse(shown).data : undefined;
}

/** What a policy's own lists say of the wallets in a payment's quote. */
export function quotedWalletFindings(input: RuleInput, payment: Payment): Finding[] {
  const wallets = payment.details.quote?.payTo ?? shownQuote(payment)?.payTo;
  return wallets ? walletFindings({ ...input, facts: { ...input.facts, trust: NO_TRUST } }, wallets) : [];
}

/** The quoted price, or the ceiling of a payment that never got a quote. */
export function quotedPrice(payment: Payment): Micros {
  const shown = payment.details.quote ? undefined : shownQuote(payment);
  return shown ? usd(shown.priceUsd) : priceOf(payment);
}

/** What the rules that need the price really raised. */
export function recordedPriceCodes({ details }: Payment): Code[] {
  return PRICE_CODES.filter((code) => details.steps[0]?.codes.includes(code));
}

/** A decision made at submit, with what the quote then added to it. Each of these codes blocks, asks or is serious. */
export function withQuoteCodes<Known extends Decision>(decision: Known, found: Code[]): Known {
  const added = found.filter((code) => !decision.codes.includes(code));
  if (decision.outcome === "block" || added.length === 0) return decision;
  const blocks = added.filter((code) => effectOf(code) === "block");
  if (blocks.length > 0) return { ...decision, outcome: "block", plannedTier: 0, codes: blocks };
  const needsOwner = decision.plannedTier === 3 || added.some((code) => effectOf(code) === "owner");
  return { ...decision, outcome: "escalate", plannedTier: needsOwner ? 3 : 2, codes: [...decision.codes, ...added] };
}
