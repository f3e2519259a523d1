export interface Connection {
  /** The server's address, with no final slash. */
  url: string;
  key: string;
  /** This installation's own program. The registry's `tripwire` is a stranger's, so no snippet uses npx. */
  stdio: { command: string; args: string[] };
}

export interface Snippet {
  client: string;
  where: string;
  text: string;
}

/** Longer than `tripwire_pay` waits for the owner. */
const TOOL_TIMEOUT_SECONDS = 960;

const SAMPLE_INTENT = {
  requestKey: "first-payment",
  agentTask: "Research the market with web searches",
  payee: "searchapi.example",
  payeeName: "Search API",
  amountUsd: 0.02,
  category: "data API",
  purpose: "One web search",
  url: "https://searchapi.example/search",
};

const json = (value: unknown): string => JSON.stringify(value, null, 2);
const shellWord = (word: string): string => `'${word.replaceAll("'", `'\\''`)}'`;
/** A JSON string is also a string of TOML and of YAML. */
const quoted = (text: string): string => JSON.stringify(text);

export function snippetsFor({ url, key, stdio }: Connection): Snippet[] {
  const mcpUrl = `${url}/api/mcp`;
  const bearer = `Bearer ${key}`;
  const headers = { Authorization: bearer };
  const headerWord = shellWord(`Authorization: ${bearer}`);
  return [
    {
      client: "Claude Code",
      where: "Run this in the agent's project.",
      text: `claude mcp add --transport http tripwire ${shellWord(mcpUrl)} \\\n  --header ${headerWord}`,
    },
    {
      client: "Claude Desktop",
      where: "Add to claude_desktop_config.json. On another machine, use the paths of Node and Tripwire there.",
      text: json({ mcpServers: { tripwire: { ...stdio, env: { TRIPWIRE_URL: url, TRIPWIRE_AGENT_KEY: key } } } }),
    },
    {
      client: "Cursor",
      where: "Add to ~/.cursor/mcp.json.",
      text: json({ mcpServers: { tripwire: { url: mcpUrl, headers } } }),
    },
    {
      client: "Codex",
      where: "Add to ~/.codex/config.toml.",
      text: [
        "[mcp_servers.tripwire]",
        `url = ${quoted(mcpUrl)}`,
        `http_headers = { Authorization = ${quoted(bearer)} }`,
        `tool_timeout_sec = ${TOOL_TIMEOUT_SECONDS}`,
      ].join("\n"),
    },
    {
      client: "Gemini CLI",
      where: "Add to ~/.gemini/settings.json.",
      text: json({ mcpServers: { tripwire: { httpUrl: mcpUrl, headers, timeout: TOOL_TIMEOUT_SECONDS * 1000 } } }),
    },
    {
      client: "VS Code",
      where: "Run “MCP: Open User Configuration” and add this.",
      text: json({ servers: { tripwire: { type: "http", url: mcpUrl, headers } } }),
    },
    {
      client: "Hermes Agent",
      where: "Add to ~/.hermes/config.yaml.",
      text: [
        "mcp_servers:",
        "  tripwire:",
        `    url: ${quoted(mcpUrl)}`,
        `    timeout: ${TOOL_TIMEOUT_SECONDS}`,
        "    headers:",
        `      Authorization: ${quoted(bearer)}`,
      ].join("\n"),
    },
    {
      client: "curl",
      where: "Asks to pay, and waits for the receipt. Put in a payee of your own.",
      text: [
        `curl ${shellWord(`${url}/api/intents?wait=30`)}`,
        `-H ${headerWord}`,
        "-H 'Content-Type: application/json'",
        `-d ${shellWord(json(SAMPLE_INTENT))}`,
      ].join(" \\\n  "),
    },
  ];
}
