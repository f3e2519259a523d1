export const MAX_TEXT_LENGTH = 2000;

const BULLET = /^\s*(?:[-*•–]|\d{1,2}[.)])\s+/;
const SENTENCE_END = /(?<!\b(?:e\.g|i\.e|u\.s|max|min|approx|vs|incl)\.)(?<=[.!?]["'”’)]?)\s+/i;
const FINISHED = /[.!?]["'”’)]?$/;
const LEFT_OPEN =
  /(?:,|\b(?:and|or|to|than|the|at|of|per|a|an|for|not|never|most|only|if|unless|except|cannot|no|stop|longer)|n['’]t)$/i;
const CONTINUES =
  /^(?:to|per|for|on|in|at|of|from|by|with|without|and|or|but|an?|each|every|than|more|only|if|when|while|until|during|after|before|unless|except)\b/;
const AFTERTHOUGHT = /^(?:except|unless|but not|but only)\b[^,]*$/i;

const QUALIFIER =
  /^(?:only|just|but|though|although|however|not|no|never mind|if|when|whenever|while|until|unless|except|provided|as long as|for|on|during|after|before|starting|temporarily|this (?:week|month|time)|today|tomorrow)\b/i;
const MERE_TITLE =
  /^(?:(?:here are |these are )?(?:my|our|the) )?(?:(?:new|payment|spending) )?(?:rules|policy|limits|budgets|changes):$/i;

/** A line break ends a sentence, unless the words on either side show that the line was only wrapped. */
function unwrap(paragraph: string): string[] {
  const lines: string[] = [];
  for (const raw of paragraph.split("\n")) {
    const line = raw.replace(BULLET, "").trim();
    const previous = lines.at(-1) ?? "";
    const open = previous !== "" && !FINISHED.test(previous) && !previous.endsWith(":");
    const wrapped = open && (LEFT_OPEN.test(previous) || (!BULLET.test(raw) && CONTINUES.test(line)));
    if (line) lines.push(wrapped ? `${lines.pop()} ${line}` : line);
  }
  return lines;
}

function paragraphsOf(text: string): string[] {
  const lines = text.replace(/\r\n|[\r\u2028\u2029]/g, "\n");
  // A blank line below a heading does not part it from its list.
  return lines.replace(/:[ \t]*\n\s*/g, ":\n").split(/\n\s*\n/);
}

/** "Never:" or "On weekends:" governs the rest of its paragraph, so each sentence there is read with it. */
function underHeadings(parts: string[]): string[] {
  let headings: string[] = [];
  return parts.flatMap((part, index) => {
    if (!part.endsWith(":") || index === parts.length - 1) return [[...headings, part].join(" ")];
    if (!parts[index - 1]?.endsWith(":")) headings = [];
    if (!MERE_TITLE.test(part)) headings.push(part);
    return [];
  });
}

/** The dots inside a domain or an amount split nothing, and "Except on Fridays." stays with the rule it limits. */
export function splitSentences(text: string): string[] {
  const sentences: string[] = [];
  for (const paragraph of paragraphsOf(text)) {
    const parts = unwrap(paragraph)
      .flatMap((line) => line.split(SENTENCE_END))
      .map((part) => part.replace(BULLET, "").replace(/\s+/g, " "))
      .filter((part) => /[\p{L}\p{N}]/u.test(part));
    for (const part of underHeadings(parts)) {
      sentences.push(AFTERTHOUGHT.test(part) && sentences.length > 0 ? `${sentences.pop()} ${part}` : part);
    }
  }
  return sentences;
}

/** Whether a sentence opens as one that narrows the sentence before it does: "Just for today." */
export function mayQualify(sentence: string): boolean {
  return QUALIFIER.test(sentence);
}
