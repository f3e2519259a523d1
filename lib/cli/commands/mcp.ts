import { serveStdio, StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import type { Command } from "commander";
import { warn } from "@/lib/cli/output";
import { readAgentSettings } from "@/lib/config/commands";
import { TripwireError } from "@/lib/core/errors";
import { readEnvironment } from "@/lib/config/environment";
import { forwardTo } from "@/lib/mcp/forward";
import { front } from "@/lib/mcp/front";
import { createMcpServer } from "@/lib/mcp/server";

const HELP = `
Settings:
  TRIPWIRE_URL        the running server (default http://127.0.0.1:8787)
  TRIPWIRE_AGENT_KEY  this agent's key; the open demo needs none`;

function remoteAt(address: string): URL {
  const url = URL.parse(address);
  if (url?.protocol === "https:" && !url.username && !url.password) return url;
  throw new TripwireError("invalid_request", "--remote must be an https address, with no user name or password in it.");
}

export function define(command: Command): void {
  command
    .option("--remote <url>", "serve the tools of this MCP server instead, and pay for them through Tripwire")
    .option("--task <text>", "with --remote, the task that the agent was given (default: the policy's)");
  command.addHelpText("after", HELP).action(async ({ remote, task }: { remote?: string; task?: string }) => {
    const server = readAgentSettings(readEnvironment().variables);
    if (remote !== undefined)
      return front(new StdioServerTransport(), { ...server, remote: remoteAt(remote), agentTask: task }, warn);
    const tools = forwardTo(server, warn);
    serveStdio(() => createMcpServer(tools), { onerror: (error) => warn(error.message) });
  });
}
