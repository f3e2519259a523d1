import { type CallToolResult, ProtocolError, ProtocolErrorCode } from "@modelcontextprotocol/server";
import { isTripwireError, messageOf } from "@/lib/core/errors";
import { haltedError, readHalt } from "@/lib/safety/halt";
import { stopCancelled } from "./cancellations";
import type { ToolSource } from "./server";
import { keepKeyOfCancelled } from "./stored-keys";
import { listingOf, type McpTool, type ToolContext, toolError } from "./tool";

const FAILED =
  "Tripwire failed on this call; its log says why. It may have taken effect, so do not pay another way. " +
  "Repeat a payment only with the same requestKey, or ask the owner.";

async function run(tool: McpTool, input: unknown, context: ToolContext): Promise<CallToolResult> {
  const { runtime } = context;
  try {
    const halt = tool.spec.annotations.readOnlyHint || tool.answersHalt ? undefined : await readHalt(runtime);
    if (halt) throw haltedError(halt);
    return await tool.call(input, context);
  } catch (error) {
    if (isTripwireError(error)) return toolError(`${error.code}: ${error.message}`);
    runtime.log.error({ tool: tool.spec.name, reason: messageOf(error) }, "an MCP tool failed");
    return toolError(FAILED);
  }
}

/** The tools that this caller may use, run in this process. */
export function localTools(tools: McpTool[], session: Omit<ToolContext, "signal" | "progress">): ToolSource {
  const { caller, runtime } = session;
  const offered = tools.filter(({ offeredTo }) => offeredTo?.(caller) ?? true);
  return {
    list: async () => offered.map(({ spec }) => listingOf(spec)),
    cancelled(callId) {
      stopCancelled({ runtime, caller, callId });
      return keepKeyOfCancelled({ runtime, caller, callId });
    },
    async call({ id, name, input, signal, progress }) {
      const tool = offered.find(({ spec }) => spec.name === name);
      if (!tool) {
        await tools.find(({ spec }) => spec.name === name)?.onWithheld?.(input, session);
        const names = offered.map(({ spec }) => spec.name).join(", ");
        throw new ProtocolError(ProtocolErrorCode.InvalidParams, `There is no such tool. This key has ${names}.`);
      }
      const result = await run(tool, input, { ...session, callId: id, signal, progress });
      return JSON.parse(runtime.hideSecrets(JSON.stringify(result))) as CallToolResult;
    },
  };
}
