import type { Authority, Principal } from "@/lib/identity/principal";
import type { Tool } from "@/lib/payouts/agent/toolbox/tool";
import { allTools, isGranted } from "@/lib/payouts/agent/toolbox/toolbox";
import { toolboxOf, type ToolGrant } from "@/lib/runtime/payout-agent";
import { type McpTool, toolResult } from "./tool";

/** Only a key has a grant, so the owner's own token and the open demo's keyless caller get none of these tools. */
function authorityOf(caller: Principal): Authority | undefined {
  return caller.role === "agent" ? caller.authority : undefined;
}

function grantOf(caller: Principal): ToolGrant {
  return { actor: caller.id, authority: authorityOf(caller), takesMessageText: true };
}

function overMcp(tool: Tool): McpTool {
  const { name, title, description, input, effect } = tool;
  const annotations = { readOnlyHint: effect === "read", destructiveHint: effect === "money" };
  return {
    spec: { name, title, description, input, annotations },
    offeredTo: (caller) => isGranted(tool, authorityOf(caller)),
    // The toolbox refuses it too, and records that.
    async onWithheld(given, { runtime, caller }) {
      if (runtime.payouts) await toolboxOf(runtime, grantOf(caller)).call(name, given);
    },
    // The toolbox checks the halt and the input itself, so that those refusals reach the ledger too.
    answersHalt: true,
    async call(given, { runtime, caller, signal }) {
      const result = await toolboxOf(runtime, { ...grantOf(caller), signal }).call(name, given);
      return toolResult(JSON.stringify(result), { ...result });
    },
  };
}

export const PAYOUT_TOOLS: McpTool[] = allTools(true).map(overMcp);
