import { plainLetters } from "@/lib/screening/letters";

const READ_AS: Readonly<Record<string, string>> = {
  0: "o",
  1: "l",
  i: "l",
  2: "z",
  3: "e",
  4: "a",
  5: "s",
  7: "t",
  8: "b",
  9: "g",
  rn: "m",
  vv: "w",
};

/** What is left of a name after a glance: no accents or separators, and one letter for each set of twins. */
export function skeleton(text: string): string {
  return plainLetters(text).replace(/rn|vv|[^a-hj-z6\u0080-\uffff]/g, (twin) => READ_AS[twin] ?? "");
}

/** Blurs a skeleton further. Too lossy to count edits on, so it is only compared whole. */
export function blurred(key: string): string {
  return key.replace(/cl/g, "d").replace(/nn|m/g, "n").replace(/[q6]/g, "g").replace(/v/g, "u");
}

export function wordsOf(text: string): string[] {
  return plainLetters(text)
    .split(/[^\p{L}\p{N}]+/u)
    .filter(Boolean);
}

const skeletons = (words: string): Set<string> => new Set(words.trim().split(/\s+/).map(skeleton));

export const LEGAL_FORMS = skeletons(`
  the inc incorporated llc llp ltd limited corp corporation co company gmbh ag sa sas sarl srl bv nv plc pty pte pbc kk
  and com net org io www example test`);

/** Words that impostors attach to a brand, because the brand's owner might have. */
const FILLERS = new Set([
  ...LEGAL_FORMS,
  ...skeletons(`
    pay pays payment payments payout payouts payable payables paynow bill bills billing invoice invoices invoicing remit
    remittance receivable receivables ar ap checkout account accounts accounting finance treasury wallet bank banking
    refund refunds renew renewal renewals subscription order orders sales secure security safe ssl https verify verified
    verification auth login signin sso id portal gateway support help helpdesk desk service services customer customers
    client care center centre team dept department office official real new update updates my get go try use e app apps
    api apis web online site mail hq hub pro plus direct global intl international group holdings us usa uk eu de asia
    emea apac cloud cdn dev ai store shop admin dashboard console platform now live partner partners vendor credits
    settlement collections transfer v alert alerts notice notify confirm signup access manage connect link wire wires ach
    funds money receipts statements remittances settlements claims corporate enterprise business partnership ca au fr`),
]);

/** Words that many unrelated vendors use, so that sharing one says nothing. */
const COMMON = skeletons(`
  data host hosting server servers storage search weather news market markets marketing design studio studios media
  digital tech technology software systems solutions labs lab tools docs blog status demo staging home info network
  analytics research consulting logistics supply supplies supplier merchant seller agency print printing travel energy
  health legal capital image images video audio maps map translate translation compute price prices feed stock stocks
  crypto email domain domains agent agents bot chat code work works world smart fast quick first best blue green red
  north south east west city local open free one star prime express freight shipping insurance security unknown payee
  provider business general national united american creative content report reports`);

/** Fillers that can also name a trade: `summit-cloud` and `summit-bank` are two firms. */
const TRADES = skeletons(
  "cloud store shop bank finance accounting care mail web ai dev security group holdings partners",
);

export const isFiller = (word: string): boolean => /^v?\d+$/.test(word) || FILLERS.has(skeleton(word));

export const isGeneric = (key: string): boolean => FILLERS.has(key) || COMMON.has(key);

/** Whether a skeleton is up to three filler words run together, such as `securepay`. */
export function isPadding(key: string, wordsLeft = 3): boolean {
  if (key === "" || FILLERS.has(key)) return true;
  for (let cut = 2; wordsLeft > 1 && cut <= Math.min(key.length - 2, 13); cut++) {
    if (FILLERS.has(key.slice(0, cut)) && isPadding(key.slice(cut), wordsLeft - 1)) return true;
  }
  return false;
}

/** The words that make a name its own: `acme` in `acme-billing`. Undefined when they are too short or too common. */
export function brandOf(words: string[]): string | undefined {
  const own = words.filter((word) => !isFiller(word) || TRADES.has(skeleton(word))).map(skeleton);
  const brand = own.sort().join("");
  return brand.length >= 4 && !(own.length === 1 && isGeneric(brand)) ? brand : undefined;
}
