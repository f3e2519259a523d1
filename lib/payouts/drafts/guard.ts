import { parse } from "tldts";
import type { DRAFT_KINDS } from "@/lib/db/schema/payout-agent";
import { present } from "@/lib/payouts/blockers";
import { scanText } from "@/lib/screening/injection";

export type DraftKind = (typeof DRAFT_KINDS)[number];

const DATE = /\b(?:\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{4})\b/g;
const DIGIT_WORDS = /(?:\b(?:zero|one|two|three|four|five|six|seven|eight|nine)\b[\s,-]*){6}/i;
const LONG_NUMBER = /(?:\p{Nd}[\s./_–-]{0,3}){6}/u;
const IBAN = /\b[a-z]{2}\d\d ?(?:[a-z]{4} ?)?\d{4}/i;
const BANK_CODE = /\b(?:[Ss][Ww][Ii][Ff][Tt]|[Bb][Ii][Cc])\b.{0,16}\b[A-Z]{6}[A-Z\d]{2}(?:[A-Z\d]{3})?\b/;
const SCHEME = /:\/\/|\bwww\b|\b(?:mailto|tel|data|javascript):\S/i;
const DOTTED = /[\p{L}\p{N}-]+(?:\.[\p{L}\p{N}-]+)+/gu;
const DISGUISED = /[[(]\s?(?:at|dot|\.)\s?[\])]|\bdot (?:com|net|org|io)\b/i;

const MONEY = "(?:payment|transfer|wire|remittance|refund)";
const PROMISE = new RegExp(
  [
    String.raw`\bre-?(?:send|sent|issu|pay|paid|mit\b|wir|transfer|try|tried|trying|fund|imburs)`,
    String.raw`\b(?:another|new|second|replacement|fresh|further|additional|duplicate|extra) (?:\w+ )?${MONEY}`,
    String.raw`\b(?:pay|paid|paying|send|sent|sending|wire|transfer)\b[^.!?]{0,40}\b(?:again|twice|once more|a second time)`,
    String.raw`(?:\bwill|['’]ll|\bshall|\bgoing to|\bpromise to) (?:\w+ ){0,2}(?:pay|paid|wire|transfer|compensate|replace|send (?:\w+ ){0,2}(?:money|funds|amount|${MONEY}))`,
  ].join("|"),
  "i",
);
const CLAIMS_PAID =
  /\b(?:has been|have been|was|were|is|we(?: have|['’]ve)?) (?:now |already )?(?:paid|credited|settled)\b/i;

function hasLink(text: string): boolean {
  const isHost = (name: string): boolean => parse(name).isIcann === true || /\.(?:example|test|invalid)$/i.test(name);
  return SCHEME.test(text) || DISGUISED.test(text) || (text.match(DOTTED) ?? []).some(isHost);
}

/** Why a person must not be handed these words to send. The reasons never quote them. */
export function draftFaults(words: string, kind: DraftKind, reference: string): string[] {
  const line = words.normalize("NFKC").replaceAll("。", ".").replace(/\s+/g, " ");
  // The invoice's own reference may look like an account number.
  const figures = line.replaceAll(reference, "the invoice").replace(DATE, "that day");
  return present(
    [LONG_NUMBER, IBAN, BANK_CODE, DIGIT_WORDS].some((pattern) => pattern.test(figures)) &&
      "The text holds account details or another long number. Tripwire adds the figures itself.",
    line.includes("@") ? "The text holds an email address." : hasLink(line) && "The text holds a link.",
    PROMISE.test(line) && "The text promises another payment.",
    kind !== "send_proof" && CLAIMS_PAID.test(line) && "The text says the invoice is paid, and the bank does not.",
    /[^\P{C}\n\r\t]/u.test(words) && "The text holds characters that do not show.",
    scanText(words).length > 0 && "The text reads like an instruction or a change of payment details.",
  );
}
