import { execFile } from "node:child_process";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished, test } from "vitest";
import { anIntent } from "@/e2e/support/intents";
import { ROOT, runTripwire, startServer } from "@/e2e/support/server";
import { scratchFolder } from "@/e2e/support/store";
import { GUARDED, TOKENS } from "@/e2e/support/tokens";

const run = (cwd: string, command: string, ...args: string[]) =>
  promisify(execFile)(command, args, { cwd, maxBuffer: 2 ** 24 });

const CONSUMER = `import { createClient, type Receipt } from "tripwire/client";
const receipt: Receipt = await createClient({ agentKey: "k" }).receipt("id");
// @ts-expect-error The statuses are a closed list, which shows that the types are real.
export const wrong = receipt.status === "paid";
`;

test(
  "the tarball, installed elsewhere, serves, demos, speaks MCP, hooks and has types",
  { timeout: 400_000 },
  async () => {
    const folder = scratchFolder();
    await run(ROOT, "npm", "pack", "--ignore-scripts", "--pack-destination", folder);
    writeFileSync(join(folder, "package.json"), '{ "type": "module", "private": true }');
    const tarball = readdirSync(folder).find((name) => name.endsWith(".tgz"))!;
    await run(folder, "npm", "install", "--prefer-offline", "--no-audit", "--no-fund", `./${tarball}`);
    const installed = () => readdirSync(join(folder, "node_modules/tripwire"), { recursive: true }).sort();
    const before = installed();
    expect(before.filter((name) => /(^|\/)(\.env|data|secret|policy\.json)$/.test(String(name)))).toEqual([]);
    const program = join(folder, "node_modules/.bin/tripwire");

    const demo = await runTripwire(["demo"], { folder, program });
    expect(demo.stdout).toContain("Paid 4 for $79.40");

    const server = await startServer({ folder, program, env: GUARDED });
    onTestFinished(server.stop);
    expect((await server.call("GET", "/")).body).toContain("Run next demo payment");
    const [stylesheet] = /\/_next\/static\/[^"]+\.css/.exec((await server.call("GET", "/payments")).body)!;
    expect((await server.call("GET", stylesheet)).status).toBe(200);

    const agent = new Client({ name: "test", version: "1" });
    const env = { TRIPWIRE_URL: server.url, TRIPWIRE_AGENT_KEY: TOKENS.agent };
    await agent.connect(new StdioClientTransport({ command: process.execPath, args: [program, "mcp"], env }));
    onTestFinished(() => agent.close());
    const { agentId, ...purchase } = anIntent();
    expect((await agent.callTool({ name: "tripwire_pay", arguments: purchase })).structuredContent).toMatchObject({
      status: "approved",
    });

    const call = {
      hook_event_name: "PreToolUse",
      tool_name: "Bash",
      tool_input: { command: "kpass session execute --url https://a.example" },
    };
    const hook = await runTripwire(["hook"], { folder, program, input: JSON.stringify(call) });
    expect(JSON.parse(hook.stdout).hookSpecificOutput.permissionDecision).toBe("deny");

    writeFileSync(join(folder, "consumer.ts"), CONSUMER);
    await run(
      folder,
      process.execPath,
      join(ROOT, "node_modules/typescript/bin/tsc"),
      "--noEmit",
      "--strict",
      "--skipLibCheck",
      "--module",
      "nodenext",
      "consumer.ts",
    );
    await run(
      folder,
      process.execPath,
      "--input-type=module",
      "--eval",
      'import { createClient } from "tripwire/client";',
    );
    expect([installed(), readdirSync(join(folder, "data"))]).toEqual([before, expect.arrayContaining(["demo.db"])]);
  },
);
