// An MCP client asks a price, and then buys.
//   node examples/mcp-client.js
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";

const { TRIPWIRE_URL = "http://127.0.0.1:8787", TRIPWIRE_AGENT_KEY } = process.env;
const headers = TRIPWIRE_AGENT_KEY ? { authorization: `Bearer ${TRIPWIRE_AGENT_KEY}` } : {};
const client = new Client({ name: "example", version: "1.0.0" });
await client.connect(
  new StreamableHTTPClientTransport(new URL("/api/mcp", TRIPWIRE_URL), { requestInit: { headers } }),
);

const url = "https://search.demo.example/search?q=tides";
for (const name of ["tripwire_quote", "tripwire_fetch"]) {
  const { content } = await client.callTool({ name, arguments: { url } });
  console.log(content[0].text);
}
await client.close();
