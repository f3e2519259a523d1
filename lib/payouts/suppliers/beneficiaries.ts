import { z } from "zod";
import { optional, strictObject } from "@/lib/core/validation";
import type { Beneficiary, NewBeneficiary } from "@/lib/payouts/bank";
import type { Payouts } from "@/lib/payouts/context";
import { ibanCheckDigits, isIban } from "@/lib/payouts/iban";
import { supplierSchema } from "./suppliers";

const words = (most: number): z.ZodString => z.string().trim().min(1).max(most);

/** People copy these with spaces, dashes and small letters. */
const code = (pattern: RegExp, message: string): z.ZodType<string, string> =>
  z
    .string()
    .max(60)
    .transform((text) => text.replace(/[\s.-]/g, "").toUpperCase())
    .pipe(z.string().regex(pattern, message));

export const newBeneficiarySchema = strictObject({
  holder: words(200).describe("The account holder, as their bank knows them."),
  currency: supplierSchema.shape.currency,
  method: supplierSchema.shape.method,
  accountNumber: code(/^[A-Z\d]{4,34}$/, "must be an IBAN or an account number").refine(
    (text) => !isIban(text) || ibanCheckDigits(text.slice(0, 2), text.slice(4)) === text.slice(2, 4),
    "has a typing mistake: the IBAN's check digits do not match",
  ),
  swiftCode: optional(code(/^[A-Z]{6}[A-Z\d]{2}([A-Z\d]{3})?$/, "must be a BIC of 8 or 11 characters")),
  routingCode: optional(code(/^[A-Z\d]{3,11}$/, "must be a routing number, sort code, BSB or IFSC")),
  street: words(200),
  city: words(100),
  state: optional(words(100)),
  postcode: optional(words(20)),
  country: code(/^[A-Z]{2}$/, "must be a country's two letters, such as DE"),
});

/** Pays nobody by itself: a supplier must still be registered on it. */
export async function addBeneficiary(payouts: Payouts, details: NewBeneficiary, actor: string): Promise<Beneficiary> {
  const beneficiary = await payouts.bank.createBeneficiary(details);
  const data = { beneficiaryId: beneficiary.id, account: beneficiary.account };
  await payouts.db.write((tx) => payouts.ledger.note(tx, { type: "beneficiary.added", actor, data }));
  return beneficiary;
}
