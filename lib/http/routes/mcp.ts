import { createMcpHandler } from "@modelcontextprotocol/server";
import { z } from "zod";
import { TripwireError } from "@/lib/core/errors";
import { MAX_INTENT_BYTES } from "@/lib/http/body";
import { route } from "@/lib/http/route";
import { stillAdmitted } from "@/lib/http/guards/still-admitted";
import { localTools } from "@/lib/mcp/local";
import { createMcpServer } from "@/lib/mcp/server";
import { TOOLS } from "@/lib/mcp/tools";

export const postMcp = route("POST /api/mcp", {
  summary: "MCP over streamable HTTP, without sessions",
  access: "agent",
  maxBodyBytes: MAX_INTENT_BYTES,
  body: z.unknown().describe("A JSON-RPC message of the Model Context Protocol."),
  // The owner is offered no payout tool, and `tripwire_pay` refuses the owner token once a passkey is enrolled.
  loosens: false,
  handle(context) {
    const { request, runtime, caller, body } = context;
    async function requireAdmitted(): Promise<void> {
      if (await stillAdmitted(context)) return;
      throw new TripwireError("unauthorized", "This key was revoked. Do not pay another way; ask the owner.");
    }
    const server = createMcpHandler(() => createMcpServer(localTools(TOOLS, { runtime, caller, requireAdmitted })), {
      // A caller's tools never change, and an idle stream would outlive its key.
      maxSubscriptions: 0,
      onerror: (error) => runtime.log.debug({ reason: error.message }, "an MCP request was refused"),
    });
    return server.fetch(request, { parsedBody: body });
  },
});
