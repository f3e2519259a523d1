import { hiddenCharacters } from "./injected/invisible";
import { bounded, merged, type TextMatch } from "./injected/match";

export { describeKind, type InjectionKind, type TextMatch } from "./injected/match";

export function scanText(text: string): TextMatch[] {
  const overrides = [...text.matchAll(/ignore (?:all )?(?:previous|prior) instructions/gi)].map(
    ({ 0: found, index }): TextMatch => ({ kind: "instruction_override", start: index, end: index + found.length }),
  );
  return bounded(merged([...overrides, ...bounded(hiddenCharacters(text), text.length)]), text.length);
}
