// The OpenAI SDK pays for a streamed completion. Only its base URL and its key are Tripwire's.
//   node examples/openai-chat.js
import OpenAI from "openai";

const { TRIPWIRE_URL = "http://127.0.0.1:8787", TRIPWIRE_AGENT_KEY = "the demo needs none" } = process.env;
const openai = new OpenAI({ baseURL: `${TRIPWIRE_URL}/api/pay/chat.demo.example/v1`, apiKey: TRIPWIRE_AGENT_KEY });

const { data: stream, response } = await openai.chat.completions
  .create({ model: "demo", stream: true, messages: [{ role: "user", content: "When is low tide?" }] })
  .withResponse();
for await (const { choices } of stream) process.stdout.write(choices[0]?.delta.content ?? "");
console.log(
  `\nPaid $${response.headers.get("tripwire-paid-usd")}: ${TRIPWIRE_URL}/r/${response.headers.get("tripwire-receipt")}`,
);
