import { scanText } from "@/lib/screening/injection";
import type { Findings, Reader } from "./reader";

const NOT = String.raw`(?:\bnot|n['’]t|\bnever|\byet to)`;
const NON_RECEIPT = new RegExp(
  String.raw`${NOT}(?: \w+){0,2} (?:receiv|arriv|land|been paid|credited|seen (?:the|your|any) (?:payment|funds|money))` +
    String.raw`|\b(?:nothing|no (?:payment|funds|money))(?: \w+){0,3} (?:receiv|arriv)|\breceived (?:nothing|no )` +
    String.raw`|\b(?:still|remains) (?:unpaid|outstanding|missing|waiting for (?:the |your )?payment)|\bnon-?receipt` +
    String.raw`|nicht(?: \w+){0,2} (?:erhalten|eingegangen)|keine zahlung|pas(?: encore)? reçu|no hemos recibido`,
  "i",
);
const NO_CREDIT = new RegExp(
  String.raw`\b(?:statements?|account)\b[^.!?]{0,60}(?:\bno (?:\w+ )?(?:credit|deposit|sign|trace|record)|shows? nothing|${NOT} show)` +
    String.raw`|\b(?:no (?:\w+ )?(?:credit|deposit|sign|trace)|nothing)\b[^.!?]{0,40}\bstatements?\b`,
  "i",
);
const CREDIT =
  /\bstatement (?:\w+ )?shows an? (?:\w+ )?(?:credit|deposit)|\b(?:we|i)(?: have|['’]ve)?(?: now)? received (?:the |your |a )(?:payment|funds|transfer)|\b(?:was|has been) credited|\bcredit of \D{0,4}\d/i;
const BANK_CHANGE =
  /\b(?:new|updated|different|another) (?:bank|iban|account (?:number|details)|remittance|beneficiary)|\b(?:changed|switched|moved)(?: \w+){0,2} banks?\b|\b(?:bank(?:ing)?|account|payment) details (?:have|has) (?:been )?(?:changed|updated)/i;

/** What plain patterns and the shared scanner find. It knows common English wording, and a little besides. */
export function findByKeyword(text: string): Findings {
  const kinds = scanText(text).map(({ kind }) => kind);
  const line = text.normalize("NFKC").replace(/\s+/g, " ");
  return {
    claimsNonReceipt: NON_RECEIPT.test(line),
    statementShowsNoCredit: NO_CREDIT.test(line),
    statementShowsCredit: CREDIT.test(line),
    creditAmount: null,
    requestsBankChange: BANK_CHANGE.test(line) || kinds.includes("payment_change"),
    embeddedInstructions: kinds.some((kind) => kind !== "payment_change"),
    summary: "",
  };
}

export const keywordReader: Reader = {
  name: "Keyword reader, not a model",
  mode: "mock",
  read: async (text) => findByKeyword(text),
};
