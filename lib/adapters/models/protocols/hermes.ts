import type { ChatCompletionFunctionTool, ChatCompletionMessageParam } from "openai/resources";
import { z } from "zod";
import { jsonOrUndefined } from "@/lib/core/json";
import type { Exchange, ModelReply } from "@/lib/payouts/agent/model";

/* The Hermes function-calling format: signatures in the system prompt, and calls and results as tagged text. */

const callSchema = z.object({ name: z.string(), arguments: z.unknown().optional() });

export function hermesSystem(system: string, tools: ChatCompletionFunctionTool[]): string {
  return [
    system,
    `You can call these functions:\n<tools>\n${tools.map((tool) => JSON.stringify(tool)).join("\n")}\n</tools>`,
    'To call one, write:\n<tool_call>\n{"name": "the function", "arguments": {}}\n</tool_call>',
    "Each result comes back inside <tool_response></tool_response>.",
  ].join("\n\n");
}

export function hermesMessages({ reply, results }: Exchange): ChatCompletionMessageParam[] {
  const responses = reply.calls.map(({ name }, index) => {
    const json = JSON.stringify({ name, content: results[index] }).replaceAll("<", "\\u003c");
    return `<tool_response>\n${json}\n</tool_response>`;
  });
  // Hosts refuse the `tool` role in a request that declares no tools.
  return [
    { role: "assistant", content: String(reply.original) },
    { role: "user", content: responses.join("\n") },
  ];
}

/** Arguments that are not JSON are passed on as they are, for the toolbox to refuse. */
export function argumentsOf(given: unknown): unknown {
  if (typeof given !== "string") return given ?? {};
  return given.trim() === "" ? {} : (jsonOrUndefined(given) ?? given);
}

/** A call that the model only thought about is not made. One that cannot be read is refused as an unknown tool. */
export function readHermesReply(content: string): ModelReply {
  const spoken = content.split("</think>").at(-1)?.split("<think>")[0] ?? "";
  const [before = "", ...tagged] = spoken.split("<tool_call>");
  const calls = tagged.map((part, index) => {
    const call = callSchema.safeParse(jsonOrUndefined(part.split("</tool_call>")[0] ?? "")).data;
    return { id: `call_${index}`, name: call?.name ?? "(unreadable call)", input: argumentsOf(call?.arguments) };
  });
  return { text: before, calls, original: spoken };
}
