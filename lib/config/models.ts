import { oneOf, wholeNumber } from "./setting";

/** SERV, three more kinds of Chat Completions endpoint, any other such endpoint ("openai"), and Anthropic's own API. */
export const DIALECTS = ["serv", "openai", "ollama", "llama.cpp", "openrouter", "anthropic"] as const;
export type Dialect = (typeof DIALECTS)[number];

export const USUALLY_AT: Record<Dialect, string> = {
  serv: "https://inference-api.openserv.ai",
  openai: "https://api.openai.com/v1",
  openrouter: "https://openrouter.ai/api/v1",
  anthropic: "https://api.anthropic.com",
  ollama: "http://localhost:11434",
  "llama.cpp": "http://localhost:8080",
};

export const isLocal = (dialect: Dialect): boolean => dialect === "ollama" || dialect === "llama.cpp";

const EFFORTS = ["none", "low", "medium", "high"] as const;
export const reasoningEffort = oneOf(EFFORTS).optional();
export const maxTokens = wholeNumber(100, 1_000_000).optional();

/** A model, hosted or local, for any job: the task check, a panel's seat, the policy compiler or the payout agent. */
export interface ModelEndpoint {
  dialect: Dialect;
  /** With or without `/v1`. */
  baseUrl: string;
  /** Used as it is, in place of `baseUrl`. */
  apiRoot?: string;
  apiKey?: string;
  model: string;
  /** Its name in messages. */
  label?: string;
  /** SERV's reasoning-graph features, such as "kronos-multipath". Empty for plain SERV. */
  features?: string;
  toolFormat?: "native" | "hermes";
  reasoningEffort?: (typeof EFFORTS)[number];
  /** For one reply, reasoning included. */
  maxTokens?: number;
  /** US dollars for a million tokens, which is also micro-dollars for one. */
  priceIn?: number;
  priceOut?: number;
  /** For one reply, retries included. */
  timeoutMs?: number;
}
