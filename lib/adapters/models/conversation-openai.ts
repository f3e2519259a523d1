import OpenAI from "openai";
import type { ChatCompletionFunctionTool, ChatCompletionMessageParam } from "openai/resources";
import { z } from "zod";
import type { ModelSettings } from "@/lib/config/payout-agent";
import type { AgentModel, Conversation, Exchange } from "@/lib/payouts/agent/model";
import { modelFailure, throughLibrary } from "./conversation-transport";
import { authorization } from "./endpoint";
import { argumentsOf, hermesMessages, hermesSystem, readHermesReply } from "./hermes";

const toolCallSchema = z.looseObject({
  id: z.string(),
  function: z.looseObject({ name: z.string(), arguments: z.unknown().optional() }),
});
const choiceSchema = z.object({
  finish_reason: z.string().nullish(),
  message: z.looseObject({ content: z.string().nullish(), tool_calls: z.array(toolCallSchema).nullish() }),
});
const completionSchema = z.object({ choices: z.array(choiceSchema) });

function nativeMessages({ reply, results }: Exchange): ChatCompletionMessageParam[] {
  const answers = reply.calls.map(({ id }, index): ChatCompletionMessageParam => {
    return { role: "tool", tool_call_id: id, content: JSON.stringify(results[index]) };
  });
  return [{ ...(reply.original as object), role: "assistant" }, ...answers];
}

function requestOf(
  { model, toolFormat }: ModelSettings,
  conversation: Conversation,
): OpenAI.ChatCompletionCreateParamsNonStreaming {
  const { system, task, exchanges } = conversation;
  const isHermes = toolFormat === "hermes";
  const tools = conversation.tools.map(({ name, description, inputSchema }): ChatCompletionFunctionTool => {
    return { type: "function", function: { name, description, parameters: inputSchema } };
  });
  const messages: ChatCompletionMessageParam[] = [
    { role: "system", content: isHermes ? hermesSystem(system, tools) : system },
    { role: "user", content: task },
    ...exchanges.flatMap(isHermes ? hermesMessages : nativeMessages),
  ];
  // No token cap is sent: hosts disagree on its name, and the deadline bounds a reply.
  return { model, messages, ...(!isHermes && { tools }) };
}

export function openAiModel(settings: ModelSettings): AgentModel {
  const { baseUrl } = settings;
  const baseURL = new URL(baseUrl).pathname === "/" ? `${baseUrl}/v1` : baseUrl;
  const options = { baseURL, apiKey: "set-by-the-transport", logLevel: "off" } as const;
  return {
    async respond(conversation) {
      const request = requestOf(settings, conversation);
      const sending = { headers: authorization(settings), signal: conversation.signal };
      const body = await throughLibrary(settings, sending, (fetch, signal) =>
        new OpenAI({ ...options, fetch }).chat.completions.create(request, { signal }).asResponse(),
      );
      const choice = completionSchema.safeParse(body).data?.choices[0];
      if (!choice)
        throw modelFailure(settings, "sent a reply that is not a chat completion", "Check TRIPWIRE_MODEL_BASE_URL.");
      if (choice.finish_reason === "length") throw modelFailure(settings, "ran out of tokens in the middle of a reply");
      const { content, tool_calls: calls } = choice.message;
      if (settings.toolFormat === "hermes") return readHermesReply(content ?? "");
      return {
        text: content ?? "",
        calls: (calls ?? []).map(({ id, function: called }) => ({
          id,
          name: called.name,
          input: argumentsOf(called.arguments),
        })),
        original: choice.message,
      };
    },
  };
}
