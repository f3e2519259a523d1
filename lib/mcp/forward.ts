import type { CallToolResult } from "@modelcontextprotocol/server";
import { type ClientOptions, connect, type Connection, withRetries } from "@/lib/client/connection";
import { TripwireApiError } from "@/lib/client/errors";
import { MINUTE, SECOND } from "@/lib/core/time";
import { keysInMemory, payWithMintedKey } from "./minted-keys";
import { AGENT_SPECS, FETCH_TOOL, PAY_TOOL } from "./payment-specs";
import type { ToolCall, ToolSource } from "./server";
import { listingOf, toolError } from "./tool";
import { askUpstream } from "./upstream";

const LIST_TIMEOUT_MS = 5 * SECOND;
/** Past the longest wait that a tool accepts. */
const CALL_TIMEOUT_MS = 16 * MINUTE;

function failureText({ code, message }: TripwireApiError): string {
  if (code === "unauthorized") return `${message} The key is TRIPWIRE_AGENT_KEY in this MCP server's settings.`;
  return code === "unreachable" ? `${message} The address is TRIPWIRE_URL in this MCP server's settings.` : message;
}

async function forwardCall(server: Connection, { name, input, signal, progress }: ToolCall): Promise<CallToolResult> {
  const pays = name === PAY_TOOL.name;
  const onprogress = progress && (({ message = "Waiting." }: { message?: string }) => progress(message));
  const attempt = (): Promise<CallToolResult> =>
    askUpstream(server, { signal, timeoutMs: CALL_TIMEOUT_MS }, (client) =>
      client.callTool({ name, arguments: input }, { onprogress, timeout: CALL_TIMEOUT_MS }),
    );
  try {
    return await (pays ? withRetries(signal, attempt) : attempt());
  } catch (error) {
    if (!(error instanceof TripwireApiError)) throw error;
    if (name === FETCH_TOOL.name)
      return toolError(
        `${failureText(error)} Do not pay another way. The same call again joins a payment that this one began, unless its answer had been sent.`,
      );
    if (!pays) return toolError(failureText(error));
    const again = `Do not pay another way. To try again, use requestKey ${JSON.stringify(input.requestKey)}`;
    return toolError(`${failureText(error)} ${again}, so that a payment which did arrive is not made twice.`);
  }
}

/** Mirrors whatever a running server offers to this key. */
export function forwardTo(options: ClientOptions, warn: (text: string) => void): ToolSource {
  const server = connect(options);
  const keys = keysInMemory();
  return {
    async list() {
      try {
        const { tools } = await askUpstream(server, { timeoutMs: LIST_TIMEOUT_MS }, (client) => client.listTools());
        return tools;
      } catch (error) {
        if (!(error instanceof TripwireApiError)) throw error;
        warn(failureText(error));
        // Clients list tools once, at start. An agent that saw none would look for another way to pay.
        return AGENT_SPECS.map(listingOf);
      }
    },
    call(call) {
      const { requestKey = null, waitSeconds, ...intent } = call.input;
      if (call.name !== PAY_TOOL.name || requestKey !== null) return forwardCall(server, call);
      // Minted on this side of the network: a key minted by the server would be lost along with its reply.
      return payWithMintedKey(keys, { intent, signal: call.signal }, (minted) =>
        forwardCall(server, { ...call, input: { ...call.input, requestKey: minted } }),
      );
    },
  };
}
