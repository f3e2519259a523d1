import Anthropic from "@anthropic-ai/sdk";
import { z } from "zod";
import type { ModelSettings } from "@/lib/config/payout-agent";
import type { AgentModel, Exchange } from "@/lib/payouts/agent/model";
import { MAX_REPLY_TOKENS, modelFailure, throughLibrary } from "./conversation-transport";

const API_VERSION = "2023-06-01";

const messageSchema = z.object({
  stop_reason: z.string().nullish(),
  content: z.array(z.looseObject({ type: z.string() })),
});
const textSchema = z.object({ type: z.literal("text"), text: z.string() });
const toolUseSchema = z.object({ type: z.literal("tool_use"), id: z.string(), name: z.string(), input: z.unknown() });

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

export function anthropicModel(settings: ModelSettings): AgentModel {
  const { model, baseUrl, apiKey = "" } = settings;
  const headers = { "x-api-key": apiKey, "anthropic-version": API_VERSION };
  const options = { baseURL: baseUrl.replace(/\/v1$/, ""), apiKey, authToken: null, logLevel: "off" } as const;
  return {
    async respond({ system, task, tools, exchanges, signal }) {
      const request: Anthropic.MessageCreateParamsNonStreaming = {
        model,
        max_tokens: MAX_REPLY_TOKENS,
        system,
        tools: tools.map(({ name, description, inputSchema }) => ({ name, description, input_schema: inputSchema })),
        messages: [{ role: "user", content: task }, ...exchanges.flatMap(messagesOf)],
      };
      const body = await throughLibrary(settings, { headers, signal }, (fetch, deadline) =>
        new Anthropic({ ...options, fetch }).messages.create(request, { signal: deadline }).asResponse(),
      );
      const message = messageSchema.safeParse(body).data;
      if (!message)
        throw modelFailure(settings, "sent a reply that is not a message", "Check TRIPWIRE_MODEL_BASE_URL.");
      if (message.stop_reason === "max_tokens")
        throw modelFailure(settings, "ran out of tokens in the middle of a reply");
      if (message.stop_reason === "refusal") throw modelFailure(settings, "declined the task");
      const { content } = message;
      return {
        text: content.flatMap((block) => textSchema.safeParse(block).data?.text ?? []).join("\n"),
        calls: content.flatMap((block) => toolUseSchema.safeParse(block).data ?? []),
        original: content,
      };
    },
  };
}
