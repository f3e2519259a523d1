export const MAX_TEXT_LENGTH = 2000;

const BULLET = /^\s*(?:[-*•–]|\d{1,2}[.)])\s+/;
const SENTENCE_END = /(?<!\b(?:e\.g|i\.e|u\.s|max|min|approx|vs|incl)\.)(?<=[.!?]["'”’)]?)\s+/i;
const FINISHED = /[.!?]["'”’)]?$/;
const LEFT_OPEN = /(?:[,:]|\b(?:and|or|to|than|the|at|of|per|a|an|for|not|never|most|only|if|unless|except))$/i;
const CONTINUES =
  /^(?:to|per|for|on|in|at|of|from|by|with|without|and|or|but|an?|each|every|than|more|only|if|when|while|until|during|after|before|unless|except)\b/;
const AFTERTHOUGHT = /^(?:except|unless|but not|but only)\b[^,]*$/i;

/** A line break ends a sentence, unless the words on either side show that the line was only wrapped. */
function unwrap(text: string): string[] {
  const lines: string[] = [];
  let open = false;
  for (const raw of text.split(/\r\n|[\n\r\u2028\u2029]/)) {
    const line = raw.replace(BULLET, "").trim();
    const previous = lines.at(-1) ?? "";
    const wrapped = open && (LEFT_OPEN.test(previous) || (!BULLET.test(raw) && CONTINUES.test(line)));
    if (line) lines.push(wrapped ? `${lines.pop()} ${line}` : line);
    open = line !== "" && !FINISHED.test(line);
  }
  return lines;
}

/** The dots inside a domain or an amount split nothing, and "Except on Fridays." stays with the rule it limits. */
export function splitSentences(text: string): string[] {
  const sentences: string[] = [];
  for (const part of unwrap(text).flatMap((line) => line.split(SENTENCE_END))) {
    const sentence = part.replace(BULLET, "").replace(/\s+/g, " ");
    if (!/[\p{L}\p{N}]/u.test(sentence)) continue;
    sentences.push(AFTERTHOUGHT.test(sentence) && sentences.length > 0 ? `${sentences.pop()} ${sentence}` : sentence);
  }
  return sentences;
}
