import type { Dialect } from "@/lib/config/models";

interface JsonSchema {
  type?: string | string[];
  properties?: Record<string, JsonSchema>;
  required?: string[];
  additionalProperties?: unknown;
  items?: JsonSchema;
  anyOf?: JsonSchema[];
  default?: unknown;
}

export interface ChatBody {
  model: string;
  messages: { role: string; content: string }[];
  response_format?: { json_schema: { name: string; strict?: boolean; schema: JsonSchema } };
  tools?: { function: { name: string; parameters?: JsonSchema } }[];
  max_tokens?: number;
  max_completion_tokens?: number;
  reasoning_effort?: string;
  stream?: boolean;
  provider?: { require_parameters?: boolean };
}

const SUFFIX = /-serv-(kronos|multipath|kronos-multipath)$/;

export function baseModel(model: string): string {
  return model.replace(SUFFIX, "");
}

function isStrict(schema: JsonSchema): boolean {
  const properties = Object.entries(schema.properties ?? {});
  const closed = schema.additionalProperties === false && properties.every(([name]) => schema.required?.includes(name));
  if (schema.type === "object" && !closed) return false;
  return [...properties.map(([, child]) => child), ...(schema.anyOf ?? []), schema.items ?? []].flat().every(isStrict);
}

function servProblem(body: ChatBody): string | undefined {
  if (!body.messages.some(({ role }) => role === "system" || role === "developer")) {
    return "A system prompt is required.";
  }
  const shadow = body.tools?.find((tool) => tool.function.name === "serv_shadow_agent");
  if (!shadow) return undefined;
  const { hint, max_iterations: iterations } = shadow.function.parameters?.properties ?? {};
  if (String(hint?.default).length > 2000) return "serv_shadow_agent hint must be at most 2000 characters.";
  const judgings = Number(iterations?.default ?? 3);
  if (!(judgings >= 1 && judgings <= 10)) return "serv_shadow_agent max_iterations must be between 1 and 10.";
  return body.stream ? "serv_shadow_agent cannot be used with stream." : undefined;
}

/** Why this endpoint would answer 400, if it would. */
export function requestProblem(body: ChatBody, dialect: Dialect, models: string[]): string | undefined {
  const model = dialect === "serv" ? baseModel(body.model) : body.model;
  if (!models.includes(model)) return `No pricing configured for model ${body.model}`;
  const schema = body.response_format?.json_schema.schema;
  if (schema && (schema.type !== "object" || !isStrict(schema))) return "Invalid schema for response_format.";
  if ((dialect === "serv" || dialect === "openai") && body.max_tokens) return "Unsupported parameter: 'max_tokens'.";
  if (body.reasoning_effort === "minimal") return "Unsupported value: 'reasoning_effort'.";
  if (dialect === "serv") return servProblem(body);
  if (body.tools) return "This endpoint has no such tools.";
  const thinks = body.reasoning_effort && body.reasoning_effort !== "none";
  return dialect === "ollama" && thinks ? `"${body.model}" does not support thinking` : undefined;
}
