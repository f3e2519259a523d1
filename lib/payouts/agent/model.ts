import type { ToolListing, ToolResult } from "./toolbox/toolbox";

export interface ToolCall {
  id: string;
  name: string;
  /** Unchecked: the toolbox refuses whatever does not fit. */
  input: unknown;
}

export interface ModelReply {
  text: string;
  calls: ToolCall[];
  /** The reply as the provider sent it, for one that wants its reasoning handed back. */
  original?: unknown;
}

/** One reply, and what each of its calls came to, in order. */
export interface Exchange {
  reply: ModelReply;
  results: ToolResult[];
}

export interface Conversation {
  system: string;
  task: string;
  tools: ToolListing[];
  exchanges: Exchange[];
  signal?: AbortSignal;
}

/** Whatever proposes the next calls. It keeps no state: the conversation is all that it knows. */
export interface AgentModel {
  respond(conversation: Conversation): Promise<ModelReply>;
}
