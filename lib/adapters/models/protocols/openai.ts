import type OpenAI from "openai";
import { z } from "zod";
import { modelId } from "@/lib/adapters/models/endpoint";
import type { ModelEndpoint } from "@/lib/config/models";
import type { Exchange } from "@/lib/payouts/agent/model";
import { argumentsOf, hermesMessages, hermesSystem, readHermesReply } from "./hermes";
import { type Completion, type Protocol, tokenCount } from "./protocol";

type Tool = OpenAI.ChatCompletionFunctionTool;

const ENDINGS: Partial<Record<string, Completion["ending"]>> = {
  stop: "finished",
  content_filter: "refused",
  length: "out_of_tokens",
};

const toolCallSchema = z.looseObject({
  id: z.string(),
  function: z.looseObject({ name: z.string(), arguments: z.unknown().optional() }).optional(),
});
const choiceSchema = z.object({
  finish_reason: z.string().nullish(),
  message: z.looseObject({
    content: z.string().nullish(),
    refusal: z.string().nullish(),
    tool_calls: z.array(toolCallSchema).nullish(),
  }),
});
const completionSchema = z.object({ choices: z.array(choiceSchema) });
const usageSchema = z.object({
  usage: z.object({
    prompt_tokens: tokenCount,
    completion_tokens: tokenCount,
    completion_tokens_details: z.object({ reasoning_tokens: tokenCount }).optional().catch(undefined),
  }),
});

/** To SERV these are switches. Anywhere else they would be real functions that the model might call. */
export function servTools({ dialect }: ModelEndpoint, shadowHint: string | undefined): Tool[] {
  if (dialect !== "serv") return [];
  const guard: Tool = { type: "function", function: { name: "serv_prompt_guard" } };
  const properties = { hint: { type: "string", default: shadowHint }, max_iterations: { type: "integer", default: 2 } };
  const parameters = { type: "object", properties };
  return shadowHint ? [guard, { type: "function", function: { name: "serv_shadow_agent", parameters } }] : [guard];
}

function nativeMessages({ reply, results }: Exchange): OpenAI.ChatCompletionMessageParam[] {
  const answers = reply.calls.map(({ id }, index): OpenAI.ChatCompletionMessageParam => {
    return { role: "tool", tool_call_id: id, content: JSON.stringify(results[index]) };
  });
  return [{ ...(reply.original as object), role: "assistant" }, ...answers];
}

/** Chat Completions, as OpenAI, SERV, OpenRouter, Ollama and llama.cpp each speak it. */
export const openAi: Protocol = {
  path: "/chat/completions",
  headers: ({ apiKey }) => ({ ...(apiKey && { authorization: `Bearer ${apiKey}` }) }),

  request(endpoint, prompt): OpenAI.ChatCompletionCreateParamsNonStreaming {
    const { dialect, reasoningEffort, maxTokens = prompt.maxTokens } = endpoint;
    const { system, task, exchanges, answerShape } = prompt;
    const isHermes = endpoint.toolFormat === "hermes";
    const offered = prompt.tools.map(({ name, description, inputSchema }): Tool => {
      return { type: "function", function: { name, description, parameters: inputSchema } };
    });
    const tools = [...(isHermes ? [] : offered), ...servTools(endpoint, prompt.shadowHint)];
    return {
      model: modelId(endpoint),
      messages: [
        { role: "system", content: isHermes ? hermesSystem(system, offered) : system },
        { role: "user", content: task },
        ...exchanges.flatMap(isHermes ? hermesMessages : nativeMessages),
      ],
      response_format: answerShape && { type: "json_schema", json_schema: { ...answerShape, strict: true } },
      [dialect === "ollama" || dialect === "openrouter" ? "max_tokens" : "max_completion_tokens"]: maxTokens,
      reasoning_effort: reasoningEffort,
      ...(tools.length > 0 && { tools }),
      // Otherwise OpenRouter may pick a provider that drops the schema or the tools.
      ...(dialect === "openrouter" && { provider: { require_parameters: true } }),
    };
  },

  completion(body, { toolFormat }) {
    const { message, finish_reason } = completionSchema.safeParse(body).data?.choices[0] ?? {};
    if (!message) return undefined;
    const ending = message.refusal ? "refused" : (ENDINGS[finish_reason ?? ""] ?? "other");
    const text = message.content ?? "";
    if (toolFormat === "hermes") return { ...readHermesReply(text), ending };
    const calls = (message.tool_calls ?? []).map(({ id, function: called }) => {
      return { id, name: called?.name ?? "(unreadable call)", input: argumentsOf(called?.arguments) };
    });
    return { text, calls, original: message, ending };
  },

  usage(body) {
    const usage = usageSchema.safeParse(body).data?.usage;
    if (!usage) return undefined;
    const reasoningTokens = usage.completion_tokens_details?.reasoning_tokens;
    return { promptTokens: usage.prompt_tokens, completionTokens: usage.completion_tokens, reasoningTokens };
  },
};
