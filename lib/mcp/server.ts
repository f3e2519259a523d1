import { type CallToolResult, Server, type Tool } from "@modelcontextprotocol/server";
import manifest from "@/package.json";

export interface ToolCall {
  id?: string | number;
  name: string;
  input: Record<string, unknown>;
  signal: AbortSignal;
  /** Absent when the client did not ask for progress. */
  progress?: (message: string) => void;
}

/** The tools themselves, or a way to reach them. */
export interface ToolSource {
  list(): Promise<Tool[]>;
  call(call: ToolCall): Promise<CallToolResult>;
  /** For a server without sessions, where a cancellation cannot reach the call's own `signal`. */
  cancelled?(id: string | number): Promise<void>;
}

const INSTRUCTIONS =
  "Tripwire checks and makes this agent's payments. Pay through tripwire_fetch or tripwire_pay, and in no other way. " +
  "A blocked or unconfirmed payment is final: tell the user, and do not reword, split or repeat it.";

/** The protocol side of both transports. */
export function createMcpServer(source: ToolSource): Server {
  const server = new Server(
    { name: "tripwire", version: manifest.version },
    { capabilities: { tools: {} }, instructions: INSTRUCTIONS },
  );
  server.setRequestHandler("tools/list", async () => ({ tools: await source.list() }));
  server.setRequestHandler("tools/call", ({ params }, { mcpReq }) => {
    const progressToken = params._meta?.progressToken;
    let sent = 0;
    function progress(message: string): void {
      const update = { method: "notifications/progress", params: { progressToken, progress: ++sent, message } };
      // A client that has gone cannot be told, and the payment goes on without it.
      mcpReq.notify(update).catch(() => undefined);
    }
    const call = { id: mcpReq.id, name: params.name, input: params.arguments ?? {}, signal: mcpReq.signal };
    return source.call(progressToken === undefined ? call : { ...call, progress });
  });
  if (source.cancelled) {
    server.setNotificationHandler("notifications/cancelled", async ({ params: { requestId } }) => {
      if (requestId !== undefined) await source.cancelled?.(requestId);
    });
  }
  return server;
}
