import { serveStdio } from "@modelcontextprotocol/server/stdio";
import type { Command } from "commander";
import { warn } from "@/lib/cli/output";
import { TripwireError } from "@/lib/core/errors";
import { readCommandSettings } from "@/lib/config/commands";
import { readEnvironment } from "@/lib/config/environment";
import { forwardTo } from "@/lib/mcp/forward";
import { createMcpServer } from "@/lib/mcp/server";

const HELP = `
Settings:
  TRIPWIRE_URL        the running server (default http://127.0.0.1:8787)
  TRIPWIRE_AGENT_KEY  this agent's key; the open demo needs none`;

export function define(command: Command): void {
  command.addHelpText("after", HELP).action(() => {
    // An MCP client starts this in the agent's own project, so faults in that folder's .env are not ours to report.
    const problems: string[] = [];
    const settings = readCommandSettings(readEnvironment().variables, problems);
    if (problems.length > 0) throw new TripwireError("invalid_request", problems.join("\n"));
    const tools = forwardTo({ url: settings.TRIPWIRE_URL, agentKey: settings.TRIPWIRE_AGENT_KEY }, warn);
    serveStdio(() => createMcpServer(tools), { onerror: (error) => warn(error.message) });
  });
}
