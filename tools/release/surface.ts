import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ACCESS } from "@/e2e/release/recording";
import { exportsOf, type Surface, usageOf } from "@/e2e/release/surface";
import { runTripwire } from "@/e2e/support/server";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { startAsOwner } from "./owner";

async function commandsUnder(program: string, words: string[]): Promise<Surface["commands"]> {
  const usage = usageOf((await runTripwire([...words, "--help"], { program })).stdout);
  const commands = { [words.join(" ")]: usage };
  for (const name of usage.commands) Object.assign(commands, await commandsUnder(program, [...words, name]));
  return commands;
}

async function served(program: string): Promise<Pick<Surface, "openApi" | "tools">> {
  const { server, get, post } = await startAsOwner({ program, env: ACCESS });
  const { key } = await post("/api/agent-keys", { agentId: "operator", authority: "operator" });
  const client = new Client({ name: "recorder", version: "1" });
  const requestInit = { headers: { authorization: `Bearer ${key}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL("/api/mcp", server.url), { requestInit }));
  const offered = { openApi: await get("/api/openapi.json"), tools: (await client.listTools()).tools };
  await client.close();
  await server.stop();
  return offered as Pick<Surface, "openApi" | "tools">;
}

export async function readSurface(checkout: string, program: string): Promise<Surface> {
  const read = (name: string) => readFileSync(join(checkout, name), "utf8");
  const entries = Object.entries<{ types?: string }>(JSON.parse(read("package.json")).exports);
  const { createClient } = await import(join(checkout, "dist/client.js"));
  return {
    ...(await served(program)),
    commands: await commandsUnder(program, []),
    settings: [...read(".env.example").matchAll(/^# ([A-Z0-9_]+)=/gm)].map(([, name]) => name!),
    examplePolicy: JSON.parse(read("policy.example.json")),
    exports: Object.fromEntries(
      entries.map(([path, { types }]) => [path, types ? exportsOf(join(checkout, types)) : []]),
    ),
    clientMethods: Object.keys(createClient()),
  };
}
