import type { Conversation, Exchange, ModelReply, ToolCall } from "@/lib/payouts/agent/model";
import type { ToolListing } from "@/lib/payouts/agent/toolbox/toolbox";
import { type Received, type Reply, serveOnLoopback, type WireFault } from "./scripted-server";

const MODEL_KEY = "model-key-0123456789";
/** What the fake Claude spends on thinking before each answer. It counts against `max_tokens`. */
const THINKING_TOKENS = 5000;
export const FORMATS = ["anthropic", "native", "hermes"] as const;
export type Format = (typeof FORMATS)[number];

/** Decides what the fake model says. It is given only what came over the wire. */
export type Mind = (heard: Conversation) => Promise<ModelReply | WireFault | Reply>;

interface Block {
  type: string;
  id?: string;
  tool_use_id?: string;
  content?: string;
}

interface Body {
  model: string;
  max_tokens?: number;
  reasoning_effort?: string;
  system?: string;
  tools?: { name?: string; input_schema?: object; function?: ToolListing }[];
  messages: { role: string; content: string | Block[]; tool_call_id?: string; tool_calls?: { id: string }[] }[];
}

const blocksOf = ({ content }: Body["messages"][number]) => (Array.isArray(content) ? content : []);
const tagged = (text: unknown, tag: string) =>
  [...String(text).matchAll(new RegExp(`<${tag}>\\n(.*?)\\n</${tag}>`, "gs"))].map((match) => match[1]!);

function ensurePaired(asked: unknown[], answered: unknown[]): void {
  if (asked.join() !== answered.join()) throw new Error("Every tool call needs one result, under its id.");
}

/** Each throws for a request that the real service would refuse. */
const HEAR: Record<Format, (body: Body) => { system: unknown; tools: unknown[]; results: string[] }> = {
  anthropic({ system, tools = [], messages, max_tokens }) {
    if (!max_tokens) throw new Error("max_tokens: Field required");
    if (tools.some((tool) => !tool.input_schema)) throw new Error("A tool needs an input_schema.");
    const blocks = messages.flatMap(blocksOf);
    const answers = blocks.filter(({ type }) => type === "tool_result");
    ensurePaired(
      blocks.flatMap(({ id }) => id ?? []),
      answers.map((block) => block.tool_use_id),
    );
    return { system, tools, results: answers.map(({ content }) => content!) };
  },
  native({ model, tools = [], messages, max_tokens, reasoning_effort }) {
    if (model.includes("gpt-5") && max_tokens) throw new Error("Unsupported parameter: 'max_tokens'.");
    if (model.includes("gpt-5.6") && tools.length > 0 && reasoning_effort !== "none")
      throw new Error(
        "Function tools with reasoning_effort are not supported in /v1/chat/completions. Use /v1/responses or set reasoning_effort to 'none'.",
      );
    const answers = messages.filter(({ role }) => role === "tool");
    ensurePaired(
      messages.flatMap(({ tool_calls = [] }) => tool_calls.map(({ id }) => id)),
      answers.map((message) => message.tool_call_id),
    );
    const results = answers.map(({ content }) => String(content));
    return { system: messages[0]?.content, tools: tools.map((tool) => tool.function), results };
  },
  hermes({ tools, messages: [system, ...messages] }) {
    if (tools || messages.some(({ role }) => role === "tool")) throw new Error("This model does not support tools.");
    const signatures = tagged(system?.content, "tools")[0]!.split("\n");
    const responses = messages.flatMap(({ content }) => tagged(content, "tool_response"));
    const results = responses.map((json) => JSON.stringify(JSON.parse(json).content));
    return { system: system?.content, tools: signatures.map((line) => JSON.parse(line).function), results };
  },
};

const completion = (message: object) => ({ choices: [{ message: { role: "assistant", ...message } }] });
const asFunction = ({ id, name, input }: ToolCall) => ({
  id,
  type: "function",
  function: { name, arguments: JSON.stringify(input) },
});
const asTag = ({ name, input }: ToolCall) => `<tool_call>\n${JSON.stringify({ name, arguments: input })}\n</tool_call>`;

const SAY: Record<Format, (reply: ModelReply) => object> = {
  anthropic: ({ text, calls }) => ({
    stop_reason: calls.length > 0 ? "tool_use" : "end_turn",
    content: [...(text ? [{ type: "text", text }] : []), ...calls.map((call) => ({ type: "tool_use", ...call }))],
  }),
  native: ({ text, calls }) => completion({ content: text || null, tool_calls: calls.map(asFunction) }),
  hermes: ({ text, calls }) =>
    completion({ content: ["<think>Which tool?</think>", text, ...calls.map(asTag)].join("\n") }),
};

/** Anthropic's Messages API, or Chat Completions with native or Hermes tool calls. `env` points Tripwire at it. */
export async function startModelServer(format: Format, mind: Mind) {
  const received: Received[] = [];
  const isClaude = format === "anthropic";
  const refuse = (status: number, message: string): Reply => ({ status, body: { error: { message } } });
  const server = await serveOnLoopback(async (request) => {
    received.push(request);
    const { path, headers } = request;
    if (path !== (isClaude ? "/v1/messages" : "/v1/chat/completions")) return refuse(404, "No such path.");
    const key = isClaude ? headers["anthropic-version"] && headers["x-api-key"] : headers.authorization?.slice(7);
    if (key !== MODEL_KEY) return refuse(401, `Incorrect API key: ${key}`);
    try {
      const body = JSON.parse(request.body) as Body;
      const { system, tools, results } = HEAR[format](body);
      const task = String(body.messages.find(({ role }) => role === "user")?.content);
      const exchanges = results.map((json): Exchange => ({
        reply: { text: "", calls: [] },
        results: [JSON.parse(json)],
      }));
      if (isClaude && body.max_tokens! <= THINKING_TOKENS)
        return { status: 200, body: { stop_reason: "max_tokens", content: [] } };
      const reply = await mind({ system: String(system), task, tools: tools as ToolListing[], exchanges });
      return typeof reply === "object" && "calls" in reply ? { status: 200, body: SAY[format](reply) } : reply;
    } catch (error) {
      return refuse(400, String(error));
    }
  });
  const env = {
    TRIPWIRE_MODEL_PROVIDER: isClaude ? "anthropic" : "openai",
    TRIPWIRE_MODEL: `vendor/${format}-1`,
    TRIPWIRE_MODEL_BASE_URL: isClaude ? server.url : `${server.url}/v1`,
    [isClaude ? "ANTHROPIC_API_KEY" : "TRIPWIRE_MODEL_API_KEY"]: MODEL_KEY,
  };
  return { ...server, received, env };
}
