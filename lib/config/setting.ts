import { z } from "zod";
import { TripwireError } from "@/lib/core/errors";
import { parseUsd } from "@/lib/core/money/usd";
import type { Variables } from "./environment";

/** Each schema reads one variable, and accepts its absence. */
export type SettingSchemas = Record<string, z.ZodType>;
export type SettingsOf<Schemas extends SettingSchemas> = { [Name in keyof Schemas]: z.output<Schemas[Name]> };

const MIN_SECRET_LENGTH = 24;

export const text = z.string().optional();

export const secret = z
  .string()
  .min(MIN_SECRET_LENGTH, `must be at least ${MIN_SECRET_LENGTH} characters; make one with: openssl rand -hex 24`)
  .regex(/^[\x21-\x7e]*$/, "must be printable ASCII with no spaces");

export const webAddress = z
  .url({ protocol: /^https?$/, error: "must be an address that starts with https:// or http://" })
  .transform((address) => address.replace(/\/+$/, ""));

export const flag = z.stringbool({ error: "must be 1 or 0" });

export const list = z.string().transform((value) => value.split(/\s*,\s*/).filter(Boolean));

export function wholeNumber(least: number, most: number): z.ZodType<number, string> {
  const advice = `must be a whole number from ${least} to ${most}`;
  return z.string().regex(/^\d+$/, advice).transform(Number).pipe(z.number().min(least, advice).max(most, advice));
}

export const price = z
  .string()
  .regex(/^\d*\.?\d+$/, "must be a plain decimal number, such as 0.75")
  .transform(Number);

/** Gives micro-dollars. */
export const dollars = price.transform(parseUsd).pipe(z.number("must be an amount of dollars, such as 5"));

export function oneOf<const Values extends readonly [string, ...string[]]>(
  values: Values,
): z.ZodType<Values[number], string> {
  return z
    .string()
    .toLowerCase()
    .pipe(z.enum(values, `must be one of ${values.join(", ")}`));
}

/** A bad value is added to `problems` and replaced by its default, so that every fault can be listed at once. */
export function readSettings<Schemas extends SettingSchemas>(
  schemas: Schemas,
  variables: Variables,
  problems: string[],
): SettingsOf<Schemas> {
  const entries = Object.entries(schemas).map(([name, schema]) => {
    const parsed = schema.safeParse(variables[name]?.trim() || undefined);
    if (parsed.success) return [name, parsed.data];
    problems.push(`${name} ${parsed.error.issues[0]?.message}.`);
    return [name, schema.parse(undefined)];
  });
  return Object.fromEntries(entries) as SettingsOf<Schemas>;
}

export function refuseIfAny(problems: string[]): void {
  if (problems.length > 0) throw new TripwireError("invalid_request", problems.join("\n"));
}
