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

/** A mock merchant of the demo. */
const SAMPLE_MERCHANT = "search.demo.example/search?q=tides";

const json = (value: unknown): string => JSON.stringify(value, null, 2);
const shellWord = (word: string): string => `'${word.replaceAll("'", `'\\''`)}'`;
/** A JSON string is also a string of TOML and of YAML. */
const quoted = (text: string): string => JSON.stringify(text);

export function snippetsFor({ url, key, stdio }: Connection): Snippet[] {
  const mcpUrl = `${url}/api/mcp`;
  const bearer = `Bearer ${key}`;
  const headers = { Authorization: bearer };
  const headerWord = shellWord(`Authorization: ${bearer}`);
  const [program = ""] = stdio.args;
  return [
    {
      client: "Any SDK",
      where: "Put the merchant's host and path after /api/pay/. Nothing else in the agent changes.",
      text: `new OpenAI(${json({ baseURL: `${url}/api/pay/chat.demo.example/v1`, apiKey: key })})`,
    },
    {
      client: "tripwire run",
      where: "Runs curl, Python, Node or Go unchanged, and pays for the requests that a merchant charges for.",
      text: [
        `TRIPWIRE_URL=${shellWord(url)}`,
        `TRIPWIRE_AGENT_KEY=${shellWord(key)}`,
        `${shellWord(stdio.command)} ${shellWord(program)} run -- python3 agent.py`,
      ].join(" \\\n  "),
    },
    {
      client: "curl",
      where: "Prints what was bought. Put in a merchant of your own.",
      text: `curl ${shellWord(`${url}/api/pay/${SAMPLE_MERCHANT}`)} \\\n  -H ${headerWord}`,
    },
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
  ];
}
