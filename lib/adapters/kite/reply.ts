import { z } from "zod";
import { jsonOrUndefined } from "@/lib/core/json";
import { parseUsd } from "@/lib/core/money/usd";
import type { Run } from "./children";

const MAX_MESSAGE_LENGTH = 500;

/** A field that Kite may omit or reshape. Losing it must not make the rest of a reply unreadable. */
export function maybe<Schema extends z.ZodType>(schema: Schema): z.ZodCatch<z.ZodOptional<Schema>> {
  return schema.optional().catch(undefined);
}

export const message = maybe(
  z
    .string()
    .min(1)
    .transform((text) => text.slice(0, MAX_MESSAGE_LENGTH)),
);

/** Kite's sentences end up on a receipt, which the agent reads, and a link's token is in its query. */
const sentence = message.transform((text) => text?.replace(/(https?:\/\/[^\s?#]+)[?#]\S*/gi, "$1")).optional();

/** Safe to hand back to kpass: it cannot be read as a flag. */
export const identifier = z.string().regex(/^\w[\w.:-]{0,199}$/);

export const dollars = z.union([z.string(), z.number()]).transform(parseUsd).pipe(z.number());

export const instant = z.string().transform(Date.parse).pipe(z.number());

const envelopeSchema = z.looseObject({
  status: message,
  error: sentence,
  // Not `maybe`: a code that cannot be read must not pass for the absence of one.
  error_code: z.string().max(200).nullish(),
  user_message: sentence,
});

export type Reply = z.output<typeof envelopeSchema>;

export type Answer =
  { state: "replied"; exitCode: number; reply: Reply } | { state: "no_answer" | "not_started"; reason: string };

/** kpass may print several documents, each over many lines. The last one is its answer. */
function lastObjectText(text: string): string | undefined {
  let last: string | undefined;
  let start = 0;
  let depth = 0;
  let inString = false;
  for (let index = 0; index < text.length; index++) {
    const char = text[index];
    if (inString) {
      if (char === "\\") index++;
      else if (char === '"') inString = false;
    } else if (char === "{") {
      if (depth++ === 0) start = index;
    } else if (depth > 0) {
      if (char === '"') inString = true;
      else if (char === "}" && --depth === 0) last = text.slice(start, index + 1);
    }
  }
  return depth === 0 ? last : undefined;
}

export function readAnswer(program: string, run: Run): Answer {
  if (run.state === "not_started") return { state: "not_started", reason: `${program} ${run.reason}.` };
  if (run.state === "cut_short") return { state: "no_answer", reason: `${program} ${run.reason}.` };
  const { exitCode, stdout } = run;
  const parsed = envelopeSchema.safeParse(jsonOrUndefined(lastObjectText(stdout)));
  if (parsed.success) return { state: "replied", exitCode, reply: parsed.data };
  return { state: "no_answer", reason: `${program} exited with ${exitCode} and no readable reply.` };
}

/** The fields of a call that worked, or undefined. */
export function fieldsOf<Schema extends z.ZodType>(schema: Schema, answer: Answer): z.output<Schema> | undefined {
  if (answer.state !== "replied" || answer.exitCode !== 0 || answer.reply.status === "error") return undefined;
  return schema.safeParse(answer.reply).data;
}

/** Why `fieldsOf` gave nothing, as a sentence. */
export function problemOf(answer: Answer): string {
  if (answer.state !== "replied") return answer.reason;
  const { status, error, user_message } = answer.reply;
  const said = status === "error" ? (user_message ?? error) : undefined;
  return said ?? `Kite's reply (exit ${answer.exitCode}) was not of the kind expected.`;
}
