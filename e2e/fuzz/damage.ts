import fc from "fast-check";
import { isTripwireError } from "@/lib/core/errors";

/** Seeded and quick by default. `FUZZ_RUNS=100000 FUZZ_SEED=7 npm run fuzz` looks further. */
function settings(share = 1) {
  const { FUZZ_RUNS = "500", FUZZ_SEED = "1" } = process.env;
  return { numRuns: Math.ceil(Number(FUZZ_RUNS) * share), seed: Number(FUZZ_SEED) };
}

const AWKWARD = [
  "",
  " ",
  "-1",
  "1e999",
  "0x10",
  "9".repeat(80),
  "\0",
  "\ud800",
  "__proto__",
  "constructor",
  "(a+)+$",
  "*",
  "../..",
  "xn--",
  "://",
];

const anyValue = fc.oneof(
  fc.jsonValue({ maxDepth: 2 }),
  fc.constantFrom(...AWKWARD),
  fc.string({ unit: "binary" }),
  fc.constant(undefined),
);

function pathsIn(value: unknown): string[][] {
  const members = typeof value === "object" && value !== null ? Object.entries(value) : [];
  return members.flatMap(([key, member]) => [[key], ...pathsIn(member).map((path) => [key, ...path])]);
}

/** A sound value with a few members replaced, which reaches far deeper into a parser than noise does. */
function damagedValue(sound: object): fc.Arbitrary<unknown> {
  return fc
    .array(fc.tuple(fc.constantFrom(...pathsIn(sound)), anyValue), { minLength: 1, maxLength: 3 })
    .map((edits) => {
      const copy = structuredClone(sound);
      for (const [path, value] of edits) {
        const parent = path.slice(0, -1).reduce<unknown>((node, key) => Object(node)[key], copy);
        Reflect.set(Object(parent), path.at(-1)!, structuredClone(value));
      }
      return copy;
    });
}

/** Sound text with a few stretches cut out or written over. */
export function damagedText(sound: string): fc.Arbitrary<string> {
  const edit = fc.tuple(
    fc.nat(sound.length),
    fc.nat(8),
    fc.oneof(fc.string({ maxLength: 4 }), fc.constantFrom(...AWKWARD, ...'{}[]",:\\/\n')),
  );
  return fc
    .array(edit, { minLength: 1, maxLength: 3 })
    .map((edits) =>
      edits.reduce((text, [at, length, insert]) => text.slice(0, at) + insert + text.slice(at + length), sound),
    );
}

export function damagedJson(sound: object): fc.Arbitrary<string> {
  return fc.oneof(
    damagedValue(sound).map((value) => JSON.stringify(value)),
    damagedText(JSON.stringify(sound)),
    fc.string({ unit: "binary" }),
  );
}

/** A parser may refuse in its own words. Any other throw is a crash. */
export async function unlessRefused<Value>(parse: () => Value | Promise<Value>) {
  try {
    return await parse();
  } catch (error) {
    if (isTripwireError(error)) return undefined;
    throw error;
  }
}

export function fuzz<Input>(inputs: fc.Arbitrary<Input>, check: (input: Input) => unknown, share?: number) {
  return fc.assert(
    fc.asyncProperty(inputs, async (input) => void (await check(input))),
    settings(share),
  );
}
