import type { ChatCompletionCreateParamsNonStreaming, ChatCompletionFunctionTool } from "openai/resources";
import { z } from "zod";
import { type ChatEndpoint, modelId } from "./endpoint";

export interface ChatQuestion<Answer> {
  /** The schema's name on the wire, such as "payment_check". */
  name: string;
  /** Keep it constant: SERV compiles each distinct system prompt, which takes up to minutes. */
  system: string;
  user: string;
  /** Strict objects with every field required; use `nullable` for an optional value. Ranges are checked in code. */
  schema: z.ZodType<Answer>;
  /** Reasoning counts against it. */
  maxTokens: number;
  /** Turns on SERV's Shadow Agent, which judges the answer by this constant criterion. */
  shadowHint?: string;
}

/** Providers disagree on these keywords, and some refuse the whole request over one. */
const UNPORTABLE_KEYWORDS = [
  "minimum",
  "maximum",
  "exclusiveMinimum",
  "exclusiveMaximum",
  "minLength",
  "maxLength",
  "minItems",
  "maxItems",
  "pattern",
  "format",
];

function wireSchema(schema: z.ZodType): Record<string, unknown> {
  const { $schema, ...portable } = z.toJSONSchema(schema, {
    override: ({ jsonSchema }) => UNPORTABLE_KEYWORDS.forEach((keyword) => Reflect.deleteProperty(jsonSchema, keyword)),
  });
  return portable;
}

/** To SERV these are switches. Anywhere else they would be real functions that the model might call. */
export function servTools({ dialect }: ChatEndpoint, shadowHint: string | undefined): ChatCompletionFunctionTool[] {
  if (dialect !== "serv") return [];
  const guard = { type: "function", function: { name: "serv_prompt_guard" } } as const;
  if (!shadowHint) return [guard];
  const properties = { hint: { type: "string", default: shadowHint }, max_iterations: { type: "integer", default: 2 } };
  return [
    guard,
    { type: "function", function: { name: "serv_shadow_agent", parameters: { type: "object", properties } } },
  ];
}

export function chatRequest(
  endpoint: ChatEndpoint,
  { name, system, user, schema, maxTokens, shadowHint }: ChatQuestion<unknown>,
): ChatCompletionCreateParamsNonStreaming {
  const { dialect, reasoningEffort } = endpoint;
  const tools = servTools(endpoint, shadowHint);
  const usesOldTokenCap = dialect === "ollama" || dialect === "openrouter";
  return {
    model: modelId(endpoint),
    messages: [
      { role: "system", content: system },
      { role: "user", content: user },
    ],
    response_format: { type: "json_schema", json_schema: { name, strict: true, schema: wireSchema(schema) } },
    ...(usesOldTokenCap ? { max_tokens: maxTokens } : { max_completion_tokens: maxTokens }),
    ...(reasoningEffort && { reasoning_effort: reasoningEffort }),
    ...(tools.length > 0 && { tools }),
    // Otherwise OpenRouter may pick a provider that drops the schema.
    ...(dialect === "openrouter" && { provider: { require_parameters: true } }),
  };
}
