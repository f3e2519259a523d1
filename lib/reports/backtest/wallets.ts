import { z } from "zod";
import { NO_TRUST } from "@/lib/ladder/calibration";
import type { Finding } from "@/lib/ladder/codes";
import type { RuleInput } from "@/lib/ladder/facts";
import { blocksAmong } from "@/lib/ladder/judge";
import { walletFindings } from "@/lib/ladder/quote-rules";
import type { Payment } from "@/lib/payments/state/payment";
import type { Decision } from "./report";

const quotedSchema = z.object({ payTo: z.array(z.string()) });

/** What a policy's own lists say of the wallets in a payment's quote. A payment blocked by its quote keeps it in its step. */
export function quotedWalletFindings(input: RuleInput, { details }: Payment): Finding[] {
  const shown = details.steps[0]?.detail?.priceQuote;
  const wallets = details.quote?.payTo ?? (shown ? quotedSchema.safeParse(shown).data?.payTo : undefined);
  return wallets ? walletFindings({ ...input, facts: { ...input.facts, trust: NO_TRUST } }, wallets) : [];
}

/** A decision made at submit, with what the quote's wallets then added to it. */
export function withWallets<Known extends Decision>(decision: Known, findings: Finding[]): Known {
  if (decision.outcome === "block" || findings.length === 0) return decision;
  const blocks = blocksAmong(findings);
  if (blocks.length > 0)
    return { ...decision, outcome: "block", plannedTier: 0, codes: blocks.map(({ code }) => code) };
  return {
    ...decision,
    outcome: "escalate",
    plannedTier: 3,
    codes: [...decision.codes, ...findings.map(({ code }) => code)],
  };
}
