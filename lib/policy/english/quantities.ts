export type QuantityKind = "USD" | "MINUTES" | "NUM";

const SMALL =
  "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen".split(
    " ",
  );
const TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split(" ");
const UNDER_100 = `(?:(?:${TENS.join("|")})(?:[ -](?:${SMALL.slice(1, 10).join("|")}))?|${SMALL.join("|")})\\b`;
const UNDER_1000 = `(?:(?:a|${UNDER_100}) hundred(?: (?:and )?${UNDER_100})?|${UNDER_100})`;
const SPELLED = `(?:(?:a|${UNDER_1000}) thousand(?: (?:and )?${UNDER_1000})?|${UNDER_1000})`;
const DIGITS = String.raw`(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?|\.\d+`;
const NUMBER = String.raw`(?:(?:${DIGITS})(?:k\b| thousand\b| million\b)?|${SPELLED})(?![\d]|[.,]\d)`;
const START = String.raw`(?<![\w$.,-])`;
const DOLLARS = "(?:(?:us |u\\.s\\. )?dollars?|usdc?|bucks?)";
const SCALES: Record<string, number> = { k: 1e3, thousand: 1e3, million: 1e6 };

/** "1.500" is one and a half in Boston and fifteen hundred in Berlin. */
export const AMBIGUOUS_NUMBER = /(?<![\d.,])[1-9]\d{0,2}\.\d\d0(?!\d)/;

export const FOREIGN_MONEY =
  /[€£¥₹₩₽₿]|\b(?:ca?|au?|nz|hk|s|r|mx)\$|\b(?:euros?|eur|pounds?|gbp|yen|jpy|rupees?|inr|francs?|chf|cad|aud|yuan|pesos?|btc|eth|(?:canadian|australian) dollars?)(?![\w-]|\.\w)/i;

function numberOf(text: string): number {
  const [, digits, scale = ""] = /^([\d.,]+) ?(\w*)$/.exec(text) ?? [];
  if (digits) return Number(digits.replaceAll(",", "")) * (SCALES[scale] ?? 1);
  let [total, group] = [0, 0];
  for (const word of text.split(/[ -]/)) {
    if (word === "thousand") [total, group] = [total + group * 1000, 0];
    else if (word === "hundred") group *= 100;
    else if (word === "a" || word === "an") group += 1;
    else if (TENS.includes(word)) group += 20 + 10 * TENS.indexOf(word);
    else group += Math.max(0, SMALL.indexOf(word));
  }
  return total + group;
}

/** In order: a unit claims its number before a bare number is looked for. "A day" and "one payment" stay words. */
const FORMS = (
  [
    ["USD", 1, String.raw`(?:(?:us)?\$ ?|usdc? ?)(${NUMBER})(?: ${DOLLARS})?(?!\w)`],
    ["USD", 1, String.raw`(${NUMBER}|a)[ -]?(?:${DOLLARS}\b|\$)`],
    ["USD", 0.01, String.raw`(${NUMBER}|a)[ -]?(?:cents?\b|¢)`],
    ["MINUTES", 1, String.raw`(${NUMBER})[ -]?min(?:ute)?s?\b`],
    ["MINUTES", 60, String.raw`(?!one )(${NUMBER})[ -]?(?:hours?|hrs?|h)\b`],
    ["MINUTES", 1440, String.raw`(?!one )(${NUMBER})[ -]?days?\b`],
    ["NUM", 1, String.raw`(?!one\b(?! hundred| thousand))(${NUMBER})(?![\w-])`],
  ] as const
).map(([kind, unit, source]) => ({ kind, unit, pattern: new RegExp(START + source, "g") }));

/** Swaps each amount, duration and number in lower-case text for whatever `mark` returns. */
export function markQuantities(text: string, mark: (kind: QuantityKind, value: number) => string): string {
  return FORMS.reduce(
    (marked, { kind, unit, pattern }) =>
      marked.replace(pattern, (whole, number: string) =>
        AMBIGUOUS_NUMBER.test(number) ? whole : mark(kind, Number((numberOf(number) * unit).toFixed(9))),
      ),
    text,
  );
}
