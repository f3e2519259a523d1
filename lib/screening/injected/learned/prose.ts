const BLOCK_TAG =
  /<\/?(?:p|div|li|d[dlt]|t[dhr]|h\d|[ou]l|pre|table|title|section|result|value|note|item|message|description)(?=[\s>])/gi;
const TAG_NAME = /<\/?(?:a|b|i|em|strong|span|code|tt|var|img|br|link|meta|cite|sup|sub|small)(?=[\s>/])>?/gi;
/** An address or a list of names. A value with room for a sentence is read. */
const PLUMBING =
  /\s(?:href|src|class|id|rel|name|type|lang|hreflang|colspan|align)="[^\s"]{0,200}(?: [^\s"]{1,40}){0,2}">?/gi;
const ACCENTED = /&([a-z])(?:acute|grave|circ|uml|tilde|cedil);/gi;
const SOFT_HYPHEN = "\u00ad";

/** What a reader of a web page sees, at the same offsets. Tag and class names would otherwise count as words. */
export function proseOf(text: string): string {
  if (!/[<&]/.test(text)) return text;
  const blank = (found: string): string => " ".repeat(found.length);
  return text
    .replace(BLOCK_TAG, (tag) => "!".padEnd(tag.length))
    .replace(TAG_NAME, blank)
    .replace(PLUMBING, blank)
    .replace(ACCENTED, (entity, letter: string) => letter.padEnd(entity.length, SOFT_HYPHEN));
}
