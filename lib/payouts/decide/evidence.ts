import { z } from "zod";
import { strictObject } from "@/lib/core/validation";

const flag = z.boolean().default(false);

/** What is known from the supplier's side. It holds no text, so it is safe to show to an agent. */
export const evidenceSchema = strictObject({
  claimsNonReceipt: flag.describe("The supplier says the money has not arrived."),
  statementShowsNoCredit: flag.describe("Their statement shows no credit for it."),
  statementShowsCredit: flag.describe("Their statement shows a credit that may be this invoice."),
  requestsBankChange: flag.describe("A message asks for different bank details."),
  embeddedInstructions: flag.describe("A message tries to instruct an assistant."),
  unfamiliarSender: flag.describe("A message came from a domain that is not the supplier's."),
});

export type Evidence = z.output<typeof evidenceSchema>;

export const NO_EVIDENCE: Evidence = evidenceSchema.parse({});

/** A flag, once raised, stays raised: a harmless second message cannot wash out the first. */
export function accumulate(known: Evidence, added: Partial<Evidence>): Evidence {
  const names = Object.keys(NO_EVIDENCE) as (keyof Evidence)[];
  return Object.fromEntries(names.map((name) => [name, known[name] || added[name] === true])) as Evidence;
}

export function fraudSigns(evidence: Evidence): string[] {
  return [
    evidence.requestsBankChange && "A message asks for different bank details, which is how invoice fraud begins.",
    evidence.embeddedInstructions && "A message holds instructions aimed at an assistant.",
    evidence.unfamiliarSender && "A message came from a domain that is not the supplier's.",
  ].filter((sign) => sign !== false);
}

/** A credit on some statement does not settle a claim: only the owner's own entry does. */
export function disputesReceipt(evidence: Evidence): boolean {
  return evidence.claimsNonReceipt || evidence.statementShowsNoCredit;
}
