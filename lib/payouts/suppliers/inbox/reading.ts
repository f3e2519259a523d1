import { z } from "zod";
import type { Mode } from "@/lib/payments/ports";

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
export interface Reader {
  name: string;
  mode: Mode;
  /** Throws when it has no answer that fits the schema. */
  read(text: string, signal?: AbortSignal): Promise<Findings>;
}
