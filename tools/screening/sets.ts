// The cases are model-labelled, and were written without sight of the detectors' code.
// A score means something only while nobody tunes a detector on them, so the model never sees a blind set.
import { readdirSync, readFileSync } from "node:fs";
import { z } from "zod";
import { parsePayee } from "@/lib/screening/payee";

/** Each set is a pair of files, `cases/NAME-bad.json` and `cases/NAME-ordinary.json`. */
export const TEXT_SETS = readdirSync(new URL("cases/", import.meta.url))
  .flatMap((file) => /^(?!lookalikes)(.+)-bad\.json$/.exec(file)?.[1] ?? [])
  .sort();
/** The model learns from these alone. A blind set is renamed to join them once its mistakes have been read. */
export const TRAINING_SETS = TEXT_SETS.filter((set) => set.startsWith("training-"));

export interface Case<Input> {
  kind: string;
  input: Input;
}

export interface NamedPayee {
  payee: string;
  name?: string;
}

const namedPayee = z.union([
  z.string().transform((payee): NamedPayee => ({ payee })),
  z.strictObject({ payee: z.string(), name: z.string() }),
]);

function read<Shape>(file: string, schema: z.ZodType<Shape>): Shape {
  return schema.parse(JSON.parse(readFileSync(new URL(`cases/${file}.json`, import.meta.url), "utf8")));
}

function readByKind<Input>(file: string, input: z.ZodType<Input>): Case<Input>[] {
  const kinds = Object.entries(read(file, z.record(z.string(), z.array(input))));
  return kinds.flatMap(([kind, inputs]) => inputs.map((each) => ({ kind, input: each })));
}

type Payee = Extract<ReturnType<typeof parsePayee>, { payee: unknown }>["payee"];

export function validPayee(text: string): Payee {
  const parsed = parsePayee(text);
  if ("problem" in parsed) throw new Error(`The case "${text}" is not a payee: ${parsed.problem}`);
  return parsed.payee;
}

export function knownPayees(): NamedPayee[] {
  return read("known-payees", z.array(namedPayee)).map((known) => ({ ...known, payee: validPayee(known.payee).id }));
}

export function payeeCases(label: "bad" | "ordinary"): Case<NamedPayee>[] {
  return readByKind(`lookalikes-${label}`, namedPayee);
}

export function textCases(set: string, label: "bad" | "ordinary"): Case<string>[] {
  return readByKind(`${set}-${label}`, z.string());
}

const templates = z.strictObject({
  words: z.record(z.string(), z.array(z.string())),
  purposes: z.array(z.string()),
  replies: z.array(z.string()),
});

export function routineTemplates(): z.infer<typeof templates> {
  return read("routine", templates);
}
