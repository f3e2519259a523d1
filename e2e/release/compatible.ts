import type { Schema } from "./surface";

type Side = "input" | "output";

function choicesOf(schema: Schema): Schema[] {
  const listed = schema.anyOf ?? schema.oneOf;
  if (listed) return listed.flatMap(choicesOf);
  return Array.isArray(schema.type) ? schema.type.map((type) => ({ ...schema, type })) : [schema];
}

const valuesOf = (schema: Schema) => schema.enum ?? (schema.const === undefined ? undefined : [schema.const]);

function breaksInChoice(was: Schema, now: Schema, side: Side, at: string): string[] {
  if (was.$ref !== now.$ref) return [`${at} is no longer ${was.$ref}`];
  if (was.type && was.type !== now.type && (now.type || side === "output")) return [`${at} is no longer a ${was.type}`];
  const breaks = was.items ? breaksBetween(was.items, now.items ?? {}, side, `${at}[]`) : [];
  for (const [name, field] of Object.entries(was.properties ?? {})) {
    const today = now.properties?.[name];
    breaks.push(...(today ? breaksBetween(field, today, side, `${at}.${name}`) : [`${at}.${name} is gone`]));
  }
  const [strict, loose] = side === "input" ? [now, was] : [was, now];
  for (const name of strict.required ?? []) {
    if (!loose.required?.includes(name))
      breaks.push(`${at}.${name} is now ${side === "input" ? "required" : "optional"}`);
  }
  const lost = valuesOf(was)?.filter((value) => valuesOf(now)?.includes(value) === false) ?? [];
  if (lost.length > 0) breaks.push(`${at} can no longer be ${lost.join(" or ")}`);
  for (const limit of side === "input" ? (["maxLength", "maximum"] as const) : []) {
    if ((now[limit] ?? Infinity) < (was[limit] ?? Infinity)) breaks.push(`${at} has a lower ${limit}`);
  }
  return breaks;
}

/** How a program written against the JSON Schema `was` could fail on `now`. Adding a field or a value is no break. */
export function breaksBetween(was: Schema, now: Schema, side: Side, at: string): string[] {
  if (Object.keys(was).length === 0 && side === "output") return [];
  const [before, after] = [choicesOf(was), choicesOf(now)];
  // Each input that was taken must still be taken, and each reply of today must be one that was promised.
  const pairings =
    side === "input"
      ? before.map((old) => after.map((choice) => breaksInChoice(old, choice, side, at)))
      : after.map((choice) => before.map((old) => breaksInChoice(old, choice, side, at)));
  return pairings.flatMap((tries) => tries.toSorted((a, b) => a.length - b.length)[0] ?? []);
}
