import { loadConfig } from "@/lib/config/config";
import type { AgentModel } from "@/lib/payouts/agent/model";
import type { Toolbox } from "@/lib/payouts/agent/toolbox/toolbox";
import { builtInAgent, toolboxOf, type ToolGrant } from "@/lib/runtime/payout-agent";
import { createRuntime } from "@/lib/runtime/runtime";

export { COMMANDER_SYSTEM } from "@/lib/payouts/agent/briefs";
export { type AgentOptions, type AgentOutcome, runAgent, type Step } from "@/lib/payouts/agent/loop";
export type { AgentModel, Conversation, ModelReply } from "@/lib/payouts/agent/model";
export type { Toolbox, ToolResult } from "@/lib/payouts/agent/toolbox/toolbox";

export interface PayoutDesk {
  createToolbox(grant: Omit<ToolGrant, "actor"> & { name: string }): Toolbox;
  /** The model in the settings; outside live mode, failing that, the scripted agent. */
  model?: AgentModel;
  close(): Promise<void>;
}

/**
 * Opens the same database and bank as `tripwire start` would in this folder. The process then holds the owner's
 * secrets, so give an agent that you do not run yourself an MCP key instead.
 */
export async function openPayouts(): Promise<PayoutDesk> {
  const runtime = await createRuntime({ ...loadConfig(), background: false });
  return {
    createToolbox: ({ name, ...grant }) => toolboxOf(runtime, { ...grant, actor: `agent:${name}` }),
    model: builtInAgent(runtime)?.modelFor("work"),
    close: () => runtime.close(),
  };
}
