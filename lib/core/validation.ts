import { closest } from "fastest-levenshtein";
import { z } from "zod";
import { type Issue, TripwireError } from "./errors";

const MAX_ISSUES = 20;
const MAX_QUOTED_KEY = 60;

/** A strict object whose complaint about an unknown key names the nearest real one. */
export function strictObject<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  const names = Object.keys(shape);
  const explain = (key: string): string => {
    const quoted = JSON.stringify(key.slice(0, MAX_QUOTED_KEY));
    if (names.length === 0) return `unknown field ${quoted}; remove it`;
    return `unknown field ${quoted}; did you mean "${closest(key.slice(0, MAX_QUOTED_KEY), names)}"?`;
  };
  return z.strictObject(shape, {
    error: (issue) => (issue.code === "unrecognized_keys" ? issue.keys.slice(0, 5).map(explain).join(" ") : undefined),
  });
}

/** An optional field in which `null` also means absent. */
export function optional<Schema extends z.ZodType>(
  schema: Schema,
): z.ZodOptional<z.ZodType<z.output<Schema> | undefined, z.input<Schema> | null>> {
  return schema
    .nullable()
    .transform((value) => value ?? undefined)
    .optional();
}

export function issuesOf(error: z.ZodError): Issue[] {
  return error.issues.slice(0, MAX_ISSUES).map((issue) => ({
    path: z.core.toDotPath(
      issue.code === "unrecognized_keys" ? [...issue.path, ...issue.keys.slice(0, 1)] : issue.path,
    ),
    message: issue.message,
  }));
}

export function describeIssues(issues: Issue[]): string {
  return issues.map(({ path, message }) => (path ? `${path}: ${message}` : message)).join("; ");
}

export const plainWording: z.core.$ZodErrorMap = (issue) =>
  issue.input === undefined && issue.code !== "custom" ? "is required" : undefined;

/** Parses outside input, or refuses it as `invalid_request` with every fault named. */
export function parseInput<Schema extends z.ZodType>(schema: Schema, input: unknown, what: string): z.output<Schema> {
  const parsed = schema.safeParse(input, { error: plainWording });
  if (parsed.success) return parsed.data;
  const issues = issuesOf(parsed.error);
  throw new TripwireError("invalid_request", `${what} is not valid. ${describeIssues(issues)}`, { issues });
}

/** Makes the errors for faults in one thing's fields that no schema can see, in the form that `parseInput` gives. */
export function faultsIn(what: string): (path: string, message: string) => TripwireError {
  return (path, message) =>
    new TripwireError("invalid_request", `${what} is not valid. ${path}: ${message}`, { issues: [{ path, message }] });
}
