// The cases are model-labelled, and were written without sight of the detectors' code.
// A score means something only while nobody tunes a detector on them. Of the texts, that holds for the fourth set
// alone: the model is trained on the other three.
import { readFileSync } from "node:fs";
import { z } from "zod";
import { parsePayee } from "@/lib/screening/payee";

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

export function textCases(set: "injected" | "second" | "third" | "fourth", label: "bad" | "ordinary"): Case<string>[] {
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
