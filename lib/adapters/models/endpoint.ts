export type Dialect = "serv" | "openai" | "ollama" | "llama.cpp" | "openrouter";

/** A model behind SERV or any OpenAI-compatible API. */
export interface ChatEndpoint {
  /** "openai" unless given. */
  dialect?: Dialect;
  /** With or without `/v1`. */
  baseUrl: string;
  apiKey?: string;
  model: string;
  /** SERV's reasoning-graph features, such as "kronos-multipath". Empty for plain SERV. */
  features?: string;
  reasoningEffort?: "none" | "low" | "medium" | "high";
  /** US dollars for a million tokens, which is also micro-dollars for one. */
  priceIn?: number;
  priceOut?: number;
  /** For the whole question, its one retry included. */
  timeoutMs?: number;
}

export const DEFAULT_TIMEOUT_MS = 90_000;

export function apiRoot({ baseUrl }: ChatEndpoint): string {
  return `${baseUrl.replace(/\/+$/, "").replace(/\/v1$/, "")}/v1`;
}

/** What a receipt calls it. Only SERV is called SERV. */
export function endpointName({ dialect, model }: ChatEndpoint): string {
  return dialect === "serv" ? "SERV" : model;
}

export function modelId({ dialect, model, features }: ChatEndpoint): string {
  return dialect === "serv" && features ? `${model}-serv-${features}` : model;
}

export function authorization({ apiKey }: ChatEndpoint): Record<string, string> {
  return apiKey ? { authorization: `Bearer ${apiKey}` } : {};
}

export function tokenCostMicros({ priceIn = 0, priceOut = 0 }: ChatEndpoint, input: number, output: number): number {
  return Math.round(input * priceIn + output * priceOut);
}
