import type { z } from "zod";
import type { Authority } from "@/lib/identity/principal";
import { parseInput } from "@/lib/core/validation";
import type { Payouts } from "@/lib/payouts/context";
import type { Reader } from "@/lib/payouts/suppliers/inbox/reader";

export interface ToolboxOptions {
  payouts: Payouts;
  /** The ledger's name for the agent: `agent:<id>`. */
  actor: string;
  /** With none, every call is refused, and recorded. */
  authority: Authority | undefined;
  /** Without one, a message gets the code's checks alone. */
  reader?: Reader;
  verifyLedger(): Promise<{ ok: boolean; events: number; brokenAt?: number }>;
  /** The one incident that exists, as far as this agent can tell. */
  incidentId?: string;
  /** For an agent with a mailbox of its own. Text that it passes can only add caution. */
  takesMessageText?: boolean;
  signal?: AbortSignal;
}

/** `read` changes nothing. `record` only records or adds caution, so a halt lets it through. `money` needs an operator. */
export type Effect = "read" | "record" | "draft" | "money";

/** `summary` is one sentence, written by code, that says what happened. */
export type Done = { summary: string } & object;

export interface Tool<Input = unknown> {
  name: string;
  title: string;
  description: string;
  effect: Effect;
  input: z.ZodType<Input>;
  run(input: Input, options: ToolboxOptions): Promise<Done>;
}

/** The tool that it returns takes anything, and refuses what does not fit. */
export function defineTool<Input>(tool: Tool<Input>): Tool {
  return { ...tool, run: async (input, options) => tool.run(parseInput(tool.input, input, "The input"), options) };
}
