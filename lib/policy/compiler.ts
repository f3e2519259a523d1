import type { Policy } from "@/lib/ladder/policy";
import type { Micros } from "@/lib/core/money/usd";
import type { Edit } from "./edits";

/** What an owner's sentences may refer to. */
export interface Vocabulary {
  policy: Policy;
  agents: string[];
}

/** A compiler's account of one sentence: its edits, or with none, why not. */
export interface Reading {
  /** Its place in the list that the compiler was given, from 0. */
  index: number;
  edits: Edit[];
  reason?: string;
}

export interface Compiled {
  readings: Reading[];
  costMicros: Micros;
}

/** Only proposes. Code splits the text, checks every proposal, and accounts for each sentence. */
export interface PolicyCompiler {
  readonly name: string;
  readonly mode: "live" | "mock";
  compile(sentences: string[], vocabulary: Vocabulary): Promise<Compiled>;
}
