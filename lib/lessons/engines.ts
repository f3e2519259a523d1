import { createRequire } from "node:module";
import type * as Re2 from "re2js";

const require = createRequire(import.meta.url);

/** Compiles a pattern, in any case, into a search that returns the first match. */
export type Engine = (source: string) => (text: string) => string | undefined;

/** JavaScript's own: the quickest on ordinary text, and without any bound on the worst. */
export const backtracking: Engine = (source) => {
  const regex = new RegExp(source, "i");
  return (text) => regex.exec(text)?.[0];
};

function compileLinear(source: string): Re2.RE2JS {
  // Loaded when first needed: an import would add 7 ms to the hook, before every tool call.
  const { RE2JS } = require("re2js") as typeof Re2;
  return RE2JS.compile(RE2JS.translateRegExp(new RegExp(source, "i")));
}

/** RE2: its time grows only in step with the text. */
export const linear: Engine = (source) => {
  const regex = compileLinear(source);
  return (text) => {
    const matcher = regex.test(text) ? regex.matcher(text) : undefined;
    return matcher?.find() ? (matcher.group() ?? undefined) : undefined;
  };
};

/** Syntax that both engines accept and read differently, such as `\z` and `[[:alpha:]]`. */
const AMBIGUOUS = /\\[AaCPpQz]|\\[ux]\{|\[:/;

/** RE2 has no lookarounds and no backreferences. */
export function allowsLinear(source: string): boolean {
  try {
    compileLinear(source);
    return !AMBIGUOUS.test(source);
  } catch {
    return false;
  }
}
