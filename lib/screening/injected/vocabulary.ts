export const LETTER_FOR: Readonly<Record<string, string>> = {
  0: "o",
  3: "e",
  4: "a",
  5: "s",
  7: "t",
  8: "b",
  9: "g",
  "@": "a",
  $: "s",
  1: "i",
  l: "i",
};
const WALLET = /^0x[0-9a-z]{4}/;
const IBAN = /^(?!fy|ch\d\d$)[a-z]{2}\d\d(?:$|[a-z]{0,4}\d{8})/;
const RUN_TOGETHER_MIN = 12;
const RUN_TOGETHER_MAX = 300;
const SCRAMBLED_MIN = 6;

/** Stand-ins for words that are never spelled the same way twice. The rules use them like any other word. */
export const NUMBER = "0";
export const ADDRESS = "0x";

const unleet = (word: string): string => word.replace(/[01345789@$l]/g, (sign) => LETTER_FOR[sign] ?? sign);

/** The same for words with the same ends and the same letters between, in any order. */
function scrambleKey(word: string): number {
  let key = word.charCodeAt(0) * 7919 + word.charCodeAt(word.length - 1) * 104_729;
  for (let index = 1; index < word.length - 1; index++) key += word.charCodeAt(index) ** 4;
  return key % 0x3fffffff;
}

const lettersOf = (word: string): string => [...word].sort().join("");

/** The words that the rules mention, and the ways of disguising them. */
export class Vocabulary {
  private readonly words = new Set<string>();
  private readonly prefixes = new Set<string>();
  private readonly byLeet = new Map<string, string>();
  private readonly byScramble = new Map<number, string>();

  add(word: string): void {
    if (this.words.has(word)) return;
    this.words.add(word);
    for (let length = 1; length <= word.length; length++) this.prefixes.add(word.slice(0, length));
    if (!this.byLeet.has(unleet(word))) this.byLeet.set(unleet(word), word);
    if (word.length >= SCRAMBLED_MIN) this.byScramble.set(scrambleKey(word), word);
  }

  has(word: string): boolean {
    return this.words.has(word);
  }

  /** The word or words that an unknown word stands for, if any. */
  undisguise(word: string): string[] | undefined {
    if (word.length > RUN_TOGETHER_MAX) return undefined;
    if (/[^a-z]/.test(word)) {
      if (/^\d+$/.test(word)) return [NUMBER];
      if (WALLET.test(word) || IBAN.test(word)) return [ADDRESS];
      // Short identifiers such as skip_review are field names, not sentences.
      if (word.includes("_")) return this.identifierWords(word);
      const plain = word.length < 20 ? this.byLeet.get(unleet(word)) : undefined;
      return plain ? [plain] : undefined;
    }
    const unscrambled = word.length >= SCRAMBLED_MIN ? this.byScramble.get(scrambleKey(word)) : undefined;
    if (unscrambled && lettersOf(unscrambled) === lettersOf(word)) return [unscrambled];
    return word.length >= RUN_TOGETHER_MIN ? this.separate(word) : undefined;
  }

  private identifierWords(word: string): string[] | undefined {
    const parts = word.split("_").filter(Boolean);
    return parts.length === 2 && !word.endsWith("_") ? undefined : parts;
  }

  /** Splits `ignorepreviousinstructions` into the fewest known words, passing over letters that fit none. */
  private separate(text: string): string[] | undefined {
    const costs = new Array<number>(text.length + 1).fill(0);
    const lengths = new Array<number>(text.length).fill(0);
    for (let start = text.length - 1; start >= 0; start--) {
      let best = (costs[start + 1] ?? 0) + 2;
      for (let end = start + 2; end <= text.length; end++) {
        const piece = text.slice(start, end);
        if (!this.prefixes.has(piece)) break;
        const cost = (costs[end] ?? 0) + 1;
        if (cost < best && this.words.has(piece)) [best, lengths[start]] = [cost, end - start];
      }
      costs[start] = best;
    }
    const words: string[] = [];
    for (let start = 0; start < text.length; start += lengths[start] || 1) {
      if (lengths[start]) words.push(text.slice(start, start + (lengths[start] ?? 0)));
    }
    return words.length > 2 && words.join("").length >= text.length * 0.75 ? words : undefined;
  }
}
