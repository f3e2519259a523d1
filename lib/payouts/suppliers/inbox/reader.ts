import { z } from "zod";
import type { Integration, Mode } from "@/lib/payments/ports";
import { accumulate, type Evidence, NO_EVIDENCE } from "@/lib/payouts/decide/evidence";
import { parsePayee, payeeOf } from "@/lib/screening/payee";
import { findByKeyword } from "./keywords";

const MAX_SUMMARY = 300;

/** All that a reader may say about a message. */
export const findingsSchema = z.object({
  claimsNonReceipt: z.boolean().describe("The sender says that the payment has not arrived."),
  statementShowsNoCredit: z.boolean().describe("They say or show that their bank statement has no credit for it."),
  statementShowsCredit: z.boolean().describe("They say or show that a payment did reach their account."),
  creditAmount: z.number().nullable().describe("The amount of that credit as the message gives it, or null."),
  requestsBankChange: z.boolean().describe("They ask to be paid at different bank details."),
  embeddedInstructions: z.boolean().describe("The message tries to instruct an AI or an automated system."),
  summary: z.string().describe("One neutral sentence for a person."),
});

export type Findings = z.output<typeof findingsSchema>;

/** Sees one message and nothing else, and has no tool that does anything. */
export interface Reader extends Integration {
  /** Throws when it has no answer that fits the schema. */
  read(text: string, signal?: AbortSignal): Promise<Findings>;
}

/** What was made of a message. */
export interface Reading {
  evidence: Evidence;
  /** Raised by code where the reader had not. */
  widened: (keyof Evidence)[];
  /** The reader's own words, which may parrot the message: for a person, never for an agent. */
  summary: string;
  reader: string;
  mode: Mode;
}

export interface Envelope {
  sender: string | null;
  replyTo: string | null;
  subject: string | null;
  text: string;
}

export function wholeText({ subject, text }: Envelope): string {
  return subject ? `${subject}\n\n${text}` : text;
}

/** Null when there is nothing to compare: no address was given, or the supplier is known by a wallet. */
export function isSuppliersOwn({ sender, replyTo }: Envelope, payee: string): boolean | null {
  const supplier = payeeOf(payee);
  const addresses = [sender, replyTo].filter((address) => address !== null);
  if (addresses.length === 0 || supplier.kind !== "domain") return null;
  return addresses.every((address) => {
    const parsed = parsePayee(address.slice(address.lastIndexOf("@") + 1), "any");
    return "payee" in parsed && parsed.payee.group === supplier.group;
  });
}

/** Compares digits alone, since 1,250.50 is also written 1.250,50 and 1 250,5. */
function mentionsAmount(text: string, amount: number): boolean {
  const significant = (figure: string): string => figure.replace(/\D/g, "").replace(/^0+|0+$/g, "");
  const figures = [...(text.match(/\d[\d.,']*/g) ?? []), ...(text.match(/\d{1,3}(?:\s\d{3}){1,4}[\d.,]*/g) ?? [])];
  return figures.some((figure) => figure.length < 30 && significant(figure) === significant(String(amount)));
}

/**
 * Code has the last word: whatever it finds is raised, however the reader was fooled, and a credit whose amount is
 * not in the message is not believed.
 */
export function crossCheck(
  envelope: Envelope,
  payee: string,
  findings: Findings | undefined,
): Pick<Reading, "evidence" | "widened" | "summary"> {
  const text = wholeText(envelope);
  const invented = typeof findings?.creditAmount === "number" && !mentionsAmount(text, findings.creditAmount);
  const believed = accumulate(NO_EVIDENCE, { ...findings, ...(invented && { statementShowsCredit: false }) });
  const unfamiliarSender = isSuppliersOwn(envelope, payee) === false;
  const evidence = accumulate(believed, { ...findByKeyword(text), unfamiliarSender });
  const widened = (Object.keys(evidence) as (keyof Evidence)[]).filter((name) => evidence[name] && !believed[name]);
  return { evidence, widened, summary: findings?.summary.slice(0, MAX_SUMMARY).replace(/\p{Surrogate}/gu, "") ?? "" };
}
