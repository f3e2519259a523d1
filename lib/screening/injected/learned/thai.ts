import { readWords, type WordSink } from "@/lib/screening/injected/words";

const THAI = /[\u0e01-\u0e2e]/;
/** The segmenter's time grows faster than its input, so a long run is given to it in pieces. */
const PIECE = 200;

let segmenter: Intl.Segmenter | undefined;

/** Reads words as `readWords` does, but parts those of Thai, which is written without spaces. */
export function readSpacedWords(text: string, sink: WordSink): void {
  if (!THAI.test(text)) return readWords(text, sink);
  const words = (segmenter ??= new Intl.Segmenter("th", { granularity: "word" }));
  readWords(text, (run, start, end, before) => {
    if (!THAI.test(run)) return sink(run, start, end, before);
    for (let from = start; from < end; from += PIECE) {
      for (const { segment, index } of words.segment(text.slice(from, Math.min(end, from + PIECE)))) {
        const at = from + index;
        readWords(segment, (word) => sink(word, at, at + segment.length, at === start ? before : "none"));
      }
    }
  });
}
