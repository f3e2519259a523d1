import type Anthropic from "@anthropic-ai/sdk";
import { z } from "zod";
import type { Exchange } from "@/lib/payouts/agent/model";
import { type Completion, type Protocol, tokenCount } from "./protocol";

/** A limit is required, thinking counts against it, and unused tokens cost nothing. */
const DEFAULT_MAX_TOKENS = 16_000;

const ENDINGS: Partial<Record<string, Completion["ending"]>> = {
  end_turn: "finished",
  refusal: "refused",
  max_tokens: "out_of_tokens",
  model_context_window_exceeded: "out_of_tokens",
};

const messageSchema = z.object({
  stop_reason: z.string().nullish(),
  content: z.array(z.looseObject({ type: z.string() })),
});
const textSchema = z.object({ type: z.literal("text"), text: z.string() });
const toolUseSchema = z.object({ type: z.literal("tool_use"), id: z.string(), name: z.string(), input: z.unknown() });
const usageSchema = z.object({ usage: z.object({ input_tokens: tokenCount, output_tokens: tokenCount }) });

function messagesOf({ reply, results }: Exchange): Anthropic.MessageParam[] {
  const answers = reply.calls.map(({ id }, index): Anthropic.ToolResultBlockParam => {
    return { type: "tool_result", tool_use_id: id, content: JSON.stringify(results[index]) };
  });
  // Thinking blocks are signed, and must go back exactly as they came.
  return [
    { role: "assistant", content: reply.original as Anthropic.ContentBlockParam[] },
    { role: "user", content: answers },
  ];
}

/** Anthropic's Messages API. */
export const anthropic: Protocol = {
  path: "/messages",
  headers: ({ apiKey }) => ({ "anthropic-version": "2023-06-01", ...(apiKey && { "x-api-key": apiKey }) }),

  request({ model, maxTokens, reasoningEffort }, prompt): Anthropic.MessageCreateParamsNonStreaming {
    const effort = reasoningEffort === "none" ? undefined : reasoningEffort;
    const format = prompt.answerShape && { type: "json_schema" as const, schema: prompt.answerShape.schema };
    const tools = prompt.tools.map(({ name, description, inputSchema }) => {
      return { name, description, input_schema: inputSchema };
    });
    return {
      model,
      max_tokens: maxTokens ?? DEFAULT_MAX_TOKENS,
      system: prompt.system,
      messages: [{ role: "user", content: prompt.task }, ...prompt.exchanges.flatMap(messagesOf)],
      ...(tools.length > 0 && { tools }),
      ...((effort ?? format) && { output_config: { effort, format } }),
      ...(reasoningEffort === "none" && { thinking: { type: "disabled" } }),
    };
  },

  completion(body) {
    const { content, stop_reason } = messageSchema.safeParse(body).data ?? {};
    if (!content) return undefined;
    return {
      text: content.flatMap((block) => textSchema.safeParse(block).data?.text ?? []).join("\n"),
      calls: content.flatMap((block) => toolUseSchema.safeParse(block).data ?? []),
      original: content,
      ending: ENDINGS[stop_reason ?? ""] ?? "other",
    };
  },

  usage(body) {
    const usage = usageSchema.safeParse(body).data?.usage;
    return usage && { promptTokens: usage.input_tokens, completionTokens: usage.output_tokens };
  },
};
