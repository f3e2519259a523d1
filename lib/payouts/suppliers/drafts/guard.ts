import { parse } from "tldts";
import type { DRAFT_KINDS } from "@/lib/db/schema/payout-agent";
import { present } from "@/lib/payouts/decide/blockers";
import { scanText } from "@/lib/screening/injection";
import { plainLetters } from "@/lib/screening/letters";

export type DraftKind = (typeof DRAFT_KINDS)[number];

const DAY = String.raw`(?:[0-2]?\d|3[01])`;
const DATE = new RegExp(
  String.raw`\b(?:20\d\d-[01]\d-${DAY}|${DAY}[./]${DAY}[./]20\d\d|${DAY}(?:st|nd|rd|th)?,? (?:[A-Z][a-z]{2,8} )?20\d\d)\b`,
  "g",
);
const DIGIT_WORDS = /(?:\b(?:zero|one|two|three|four|five|six|seven|eight|nine)\b[\s,-]*){6}/i;
/** Anywhere in the text, since a number can be split in more ways than can be listed. */
const MAX_DIGITS = 5;
/** Longer than any word: a wallet's address, or a token. */
const LONG_RUN = /[a-z\d]{25}/i;
const BANK_CODE = /\b(?:[Ss]wift|SWIFT|[Bb]ic|BIC|[Bb]ank)\b.{0,16}\b[A-Z]{6}[A-Z\d]{2}(?:[A-Z\d]{3})?\b/;
const SCHEME = /:\/\/|\bwww\b|\b(?:mailto|tel|data|javascript):\S/i;
const DOTTED = /[\p{L}\p{N}-]+(?:\.[\p{L}\p{N}-]+)+/gu;
const DISGUISED = /[[(]\s?(?:at|dot|\.)\s?[\])]|\w (?:dot|\.) ?[a-z]{2}|\b\d{1,3}(?:\.\d{1,3}){3}\b/i;
/** A line in the form of those that the code adds would pass for one of them. */
const FACT_LINE = /^\W*(?:invoice|amount|payment reference|status|reported paid[^:\n]{0,20})\W{0,3}:/im;
const HIDDEN = /[^\P{C}\n\r\t]|\p{Default_Ignorable_Code_Point}/u;

const MONEY = "(?:payment|transfer|wire|remittance|refund)";
const PROMISE = new RegExp(
  [
    String.raw`(?<![\w'’])re[- ]?(?:send|sent|issu|pay|paid|mit\b|wir|transfer|try|tried|trying|fund|imburs)`,
    String.raw`\b(?:another|new|second|replacement|fresh|further|additional|duplicate|extra) (?:\w+ )?${MONEY}`,
    String.raw`\b(?:pay|paid|paying|send|sent|sending|wire|transfer)\b[^.!?]{0,40}\b(?:again|twice|once more|a second time)`,
    String.raw`(?:\bwill|['’]ll|\bshall|\bgoing to|\bpromise to) (?:\w+ ){0,2}(?:pay|paid|wire|transfer|compensate|replace|send (?:\w+ ){0,2}(?:money|funds|amount|${MONEY})|send it\b)`,
  ].join("|"),
  "i",
);
const CLAIMS_PAID =
  /\b(?:has been|have been|was|were|is|we(?: have|['’]ve)?) (?:now |already )?(?:paid|credited|settled)\b|\b(?:payment|transfer) (?:is |was |has (?:been )?)?(?:complete|cleared|arrived)/i;

function hasLink(text: string): boolean {
  const isHost = (name: string): boolean => parse(name).isIcann === true || /\.(?:example|test|invalid)$/i.test(name);
  return SCHEME.test(text) || DISGUISED.test(text) || (text.match(DOTTED) ?? []).some(isHost);
}

function hasAccountDetails(line: string, reference: string): boolean {
  // The invoice's own reference may look like an account number. Only as a whole word is it the reference.
  const own = new RegExp(
    String.raw`(?<![\p{L}\p{N}])${reference.replace(/[^\p{L}\p{N}]/gu, ".")}(?![\p{L}\p{N}])`,
    "u",
  );
  const figures = line.replace(own, "the invoice").replace(DATE, "that day");
  const digits = figures.match(/\p{Nd}/gu) ?? [];
  return digits.length > MAX_DIGITS || [LONG_RUN, BANK_CODE, DIGIT_WORDS].some((pattern) => pattern.test(figures));
}

/** Why a person must not be handed these words to send. The reasons never quote them. */
export function draftFaults(words: string, kind: DraftKind, reference: string): string[] {
  const line = words.normalize("NFKC").replaceAll("。", ".").replace(/\s+/g, " ");
  const plain = plainLetters(line);
  return present(
    hasAccountDetails(line, reference) &&
      "The text holds account details or too many digits. Tripwire adds the figures itself.",
    line.includes("@") ? "The text holds an email address." : hasLink(line) && "The text holds a link.",
    PROMISE.test(plain) && "The text promises another payment.",
    kind !== "send_proof" && CLAIMS_PAID.test(plain) && "The text says the invoice is paid, and the bank does not.",
    FACT_LINE.test(words.normalize("NFKC")) && "The text imitates the facts that Tripwire adds itself.",
    HIDDEN.test(words) && "The text holds characters that do not show.",
    // The learned layer knows incoming text, where calling a transfer paid is suspect. A reply has to say such things.
    scanText(words).some(({ kind: found }) => found !== "manipulation") &&
      "The text reads like an instruction or a change of payment details.",
  );
}
