import { isRecord } from "./lesson";

/** A value and everything inside it. A loop, since an input may be nested deeper than the stack. */
function everythingIn(roots: unknown[]): unknown[] {
  const values = [...roots];
  for (const value of values) {
    if (typeof value === "object" && value !== null) for (const inner of Object.values(value)) values.push(inner);
  }
  return values;
}

/** A key in another case would otherwise leave a lesson silent for ever. */
function valuesAt(value: unknown, key: string): unknown[] {
  if (!isRecord(value)) return [];
  return Object.keys(value)
    .filter((name) => name.toLowerCase() === key)
    .map((name) => value[name]);
}

function follow(roots: unknown[], path: string): unknown[] {
  const keys = path.toLowerCase().split(".");
  return keys.reduce((values, key) => values.flat().flatMap((value) => valuesAt(value, key)), roots);
}

/**
 * The texts that a lesson is tested on. Without a field, every string. A field is a key or a dotted path, with `|`
 * between several; one that the top of the input lacks is looked for further down.
 */
export function textsOf(input: unknown, field: string | undefined): string[] {
  if (field === undefined) return everythingIn([input]).filter((value) => typeof value === "string");
  const inner = everythingIn([input]).slice(1).filter(isRecord);
  const named = field.split("|").flatMap((path) => {
    const atTop = follow([input], path.trim());
    return atTop.length > 0 || inner.length === 0 ? atTop : follow(inner, path.trim());
  });
  return everythingIn(named).flatMap((value) =>
    typeof value === "object" || value === undefined ? [] : String(value),
  );
}
