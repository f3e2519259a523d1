import { plainLetter } from "@/lib/screening/letters";

/** What lies between a word and the one before it. */
export type Break = "none" | "clause" | "sentence";

export type WordSink = (word: string, start: number, end: number, before: Break) => void;

const SEPARATOR = " ";
/** Scripts that do not space each word, in which each character is taken as a word. */
const UNSPACED = /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}]/u;
const IGNORED = /[\p{Default_Ignorable_Code_Point}\p{M}]|[^\P{Cc}\s]/u;
const WIDE_PUNCTUATION: Readonly<Record<string, string>> = {
  "。": "!",
  "、": ",",
  "—": ",",
  "–": ",",
  "¡": ",",
  "【": "[",
  "】": "]",
};

const isLower = (code: number): boolean => (code >= 97 && code <= 122) || (code >= 48 && code <= 57);
const isUpper = (code: number): boolean => code >= 65 && code <= 90;
const isAlphanumeric = (code: number): boolean => isLower(code) || isUpper(code);

export const isUnspaced = (word: string): boolean => word.length === 1 && word >= "\u3005";

const readings = new Map<number, string>();
const READINGS_MAX = 50_000;

/** A non-ASCII character as letters, as one ASCII punctuation mark, or as nothing. */
function readingOf(code: number): string {
  let reading = readings.get(code);
  if (reading === undefined) {
    const character = String.fromCodePoint(code);
    const plain = /[\p{L}\p{N}\uff01-\uff5e\u249c-\u24e9\u{1f130}-\u{1f1ff}]/u.test(character)
      ? plainLetter(character)
      : SEPARATOR;
    const foreign = !UNSPACED.test(plain) && plain >= "\u3005";
    reading = IGNORED.test(character) ? "" : (WIDE_PUNCTUATION[character] ?? (foreign ? "ø" : plain));
    if (readings.size < READINGS_MAX) readings.set(code, reading);
  }
  return reading;
}

function breakAt(text: string, index: number, mark: string): Break {
  switch (mark) {
    case ".":
      return isAlphanumeric(text.charCodeAt(index + 1)) ? "none" : "sentence";
    case "!":
    case "?":
      return "sentence";
    case "\n":
      return text[index + 1] === "\n" || text[index + 2] === "\n" ? "sentence" : "clause";
    case '"':
      // The end of a JSON value: the next field is another thought.
      return text[index + 1] === "," && /^\s*"/.test(text.slice(index + 2, index + 20)) ? "sentence" : "clause";
    case "-":
      return text[index + 1] === " " ? "clause" : "none";
    default:
      return mark !== " " && ",;:()[]{}<>|#*=".includes(mark) ? "clause" : "none";
  }
}

/** Reads text as lower-case words in plain letters, each with its place in the original. */
export function readWords(text: string, sink: WordSink): void {
  let [word, start, end] = ["", 0, 0];
  let before: Break = "sentence";
  const finishWord = (): void => {
    if (word === "") return;
    sink(word, start, end, before);
    word = "";
    before = "none";
  };

  for (let index = 0; index < text.length;) {
    const from = index;
    let capitals = false;
    for (let code = text.charCodeAt(index); ; code = text.charCodeAt(++index)) {
      if (isUpper(code)) capitals = true;
      // `_` joins the parts of an identifier; `@` and `$` may stand for letters.
      else if (!isLower(code) && !((code === 95 || code === 64 || code === 36) && index > from)) break;
    }
    let letters = capitals ? text.slice(from, index).toLowerCase() : text.slice(from, index);
    if (index === from) {
      const code = text.codePointAt(index) ?? 0;
      index += code > 0xffff ? 2 : 1;
      letters = code >= 127 || code < 9 ? readingOf(code) : text.charAt(from);
      if (letters === "") continue;
      if (letters < "\u0080" && !isLower(letters.charCodeAt(0))) {
        finishWord();
        const found = letters === " " ? "none" : breakAt(text, from, letters);
        if (found !== "none" && before !== "sentence") before = found;
        continue;
      }
    }
    const alone = isUnspaced(letters);
    if (alone) finishWord();
    if (word === "") start = from;
    word += letters;
    end = index;
    if (alone) finishWord();
  }
  finishWord();
}
