import { z } from "zod";
import type { ModelEndpoint } from "@/lib/config/models";
import type { Conversation, ModelReply } from "@/lib/payouts/agent/model";

/** All that a model can be asked: a question is a conversation with no tools and a shape for its answer. */
export interface Prompt extends Conversation {
  answerShape?: { name: string; schema: Record<string, unknown> };
  /** Reasoning counts against it. The endpoint's own setting wins. */
  maxTokens?: number;
  /** Turns on SERV's Shadow Agent, which judges the answer by this constant criterion. */
  shadowHint?: string;
}

export interface Completion extends ModelReply {
  /** "other" is any stop but the natural end of an answer, a call of a tool included. */
  ending: "finished" | "refused" | "out_of_tokens" | "other";
}

export interface Usage {
  promptTokens?: number;
  completionTokens?: number;
  reasoningTokens?: number;
}

/** One wire format. It only translates: `complete` does the sending. */
export interface Protocol {
  path: string;
  headers(endpoint: ModelEndpoint): Record<string, string>;
  request(endpoint: ModelEndpoint, prompt: Prompt): object;
  /** Undefined when the body is not this protocol's reply. */
  completion(body: unknown, endpoint: ModelEndpoint): Completion | undefined;
  usage(body: unknown): Usage | undefined;
}

export const tokenCount = z.int().min(0).max(100_000_000).optional();
