import { z } from "zod";
import { jsonOrUndefined } from "@/lib/adapters/service-call";
import { describeIssues, issuesOf } from "@/lib/core/validation";

export type ReplyFault = "broken_reply" | "prompt_guard" | "refused" | "unfinished" | "off_schema";

const tokens = z.int().min(0).max(100_000_000);

const usageSchema = z.object({
  prompt_tokens: tokens.optional(),
  completion_tokens: tokens.optional(),
  total_tokens: tokens.optional(),
  completion_tokens_details: z.object({ reasoning_tokens: tokens }).optional().catch(undefined),
});

const completionSchema = z.object({
  id: z.string().optional().catch(undefined),
  error: z.unknown().optional(),
  usage: usageSchema.optional().catch(undefined),
  choices: z
    .array(
      z.object({
        finish_reason: z.string().nullish(),
        message: z.object({ content: z.string().nullish(), refusal: z.string().nullish() }),
      }),
    )
    .catch([]),
});

type Completion = z.output<typeof completionSchema>;

/** `reason` continues a sentence that starts with the endpoint's name. */
type Reading<Answer> = { value: Answer } | { fault: ReplyFault; reason: string };

export function parseCompletion(text: string): Completion {
  return completionSchema.safeParse(jsonOrUndefined(text)).data ?? { choices: [] };
}

/** An error member is a string with some providers and `{message}` with others. */
export function errorText(error: unknown): string {
  if (typeof error === "string") return error;
  return z.object({ message: z.string() }).safeParse(error).data?.message ?? "";
}

export function readAnswer<Answer>(reply: Completion, schema: z.ZodType<Answer>, guarded: boolean): Reading<Answer> {
  const [choice] = reply.choices;
  if (reply.error) return { fault: "broken_reply", reason: `reported an error: ${errorText(reply.error)}` };
  if (!choice) return { fault: "broken_reply", reason: "sent a reply that is not a chat completion" };

  const { content, refusal } = choice.message;
  if (refusal || choice.finish_reason === "content_filter") {
    // The guard refuses before the model runs, so it is known by its zero usage. Its wording changes.
    return guarded && reply.usage?.total_tokens === 0
      ? { fault: "prompt_guard", reason: "PromptGuard refused the input as a possible injection" }
      : { fault: "refused", reason: "refused to answer, or its output filter stopped the answer" };
  }
  if (choice.finish_reason !== "stop" || !content) {
    return { fault: "unfinished", reason: `did not finish its answer (finish reason: ${choice.finish_reason})` };
  }

  const json = jsonOrUndefined(content);
  if (json === undefined) return { fault: "off_schema", reason: "answered with something other than JSON" };
  const parsed = schema.safeParse(json);
  if (parsed.success) return { value: parsed.data };
  return { fault: "off_schema", reason: `answered off the schema (${describeIssues(issuesOf(parsed.error))})` };
}
