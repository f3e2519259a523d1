import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import type { ReadableStream } from "node:stream/web";
import { type CallToolResult, ProtocolError, type Tool } from "@modelcontextprotocol/server";
import { z } from "zod";
import { type ClientOptions, connect, type Connection, overNetwork, withRetries } from "@/lib/client/connection";
import { TripwireApiError } from "@/lib/client/errors";
import { MINUTE, SECOND } from "@/lib/core/time";
import { keysInMemory, payWithMintedKey } from "./minted-keys";
import { PAY_TOOL, POLICY_TOOL, RECEIPT_TOOL } from "./payment-specs";
import type { ToolCall, ToolSource } from "./server";
import { listingOf, toolError } from "./tool";

const LIST_TIMEOUT_MS = 5 * SECOND;
/** Past the longest wait that a tool accepts. */
const CALL_TIMEOUT_MS = 16 * MINUTE;

const messageSchema = z.object({
  result: z.unknown().optional(),
  error: z.object({ code: z.number(), message: z.string() }).optional(),
  params: z.object({ message: z.string().optional() }).optional(),
});

interface Exchange extends Partial<Pick<ToolCall, "signal" | "progress">> {
  method: string;
  params: object;
  timeoutMs: number;
}

/** /api/mcp keeps no session, so a request needs no handshake. It answers with one event a message. */
async function exchange(server: Connection, { method, params, progress, ...limits }: Exchange): Promise<unknown> {
  const reply = await overNetwork(server.url, limits.signal, async () => {
    const { body } = await server.send("/api/mcp", {
      body: { jsonrpc: "2.0", id: 1, method, params: { ...params, _meta: progress && { progressToken: 1 } } },
      headers: { accept: "application/json, text/event-stream" },
      ...limits,
    });
    for await (const line of createInterface(Readable.fromWeb(body as ReadableStream))) {
      if (!line.startsWith("data:")) continue;
      const message = messageSchema.parse(JSON.parse(line.slice("data:".length)));
      if (message.result ?? message.error) return message;
      progress?.(message.params?.message ?? "Waiting.");
    }
    throw new Error("The stream ended without a result.");
  });
  if (reply.error) throw new ProtocolError(reply.error.code, reply.error.message);
  return reply.result;
}

function failureText({ code, message }: TripwireApiError): string {
  if (code === "unauthorized") return `${message} The key is TRIPWIRE_AGENT_KEY in this MCP server's settings.`;
  return code === "unreachable" ? `${message} The address is TRIPWIRE_URL in this MCP server's settings.` : message;
}

async function forwardCall(server: Connection, { name, input, signal, progress }: ToolCall): Promise<CallToolResult> {
  const pays = name === PAY_TOOL.name;
  const request = { method: "tools/call", params: { name, arguments: input }, timeoutMs: CALL_TIMEOUT_MS };
  const attempt = (): Promise<unknown> => exchange(server, { ...request, signal, progress });
  try {
    return (await (pays ? withRetries(signal, attempt) : attempt())) as CallToolResult;
  } catch (error) {
    if (!(error instanceof TripwireApiError)) throw error;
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
        const listed = await exchange(server, { method: "tools/list", params: {}, timeoutMs: LIST_TIMEOUT_MS });
        return (listed as { tools: Tool[] }).tools;
      } catch (error) {
        if (!(error instanceof TripwireApiError)) throw error;
        warn(failureText(error));
        // Clients list tools once, at start. An agent that saw none would look for another way to pay.
        return [PAY_TOOL, RECEIPT_TOOL, POLICY_TOOL].map(listingOf);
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
