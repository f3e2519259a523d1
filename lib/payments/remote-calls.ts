import { z } from "zod";
import { MB } from "@/lib/core/bytes";
import { jsonOrUndefined, nestsWithin, sha256 } from "@/lib/core/json";
import { editJson, editMessages } from "@/lib/system/json-messages";
import { firstBytes } from "@/lib/system/streams";
import type { MerchantRequest, MerchantResponse } from "./merchants";

/** A longer request is carried as plain HTTP, and a quote in its answer is not looked for. */
export const MAX_CALL_BYTES = MB;
/** The most of a paid answer that is held in memory, to find its receipt or to give it again. */
export const MAX_RESULT_BYTES = 16 * MB;
/** Deeper JSON could be parsed but not written again. */
const MAX_DEPTH = 200;

const callSchema = z.object({
  jsonrpc: z.literal("2.0"),
  id: z.union([z.string(), z.number()]),
  method: z.enum(["tools/call", "message/send", "message/stream"]),
  params: z.looseObject({
    _meta: z.looseObject({}).optional(),
    message: z.looseObject({ metadata: z.looseObject({}).optional() }).optional(),
  }),
});

/** An MCP tool call or an A2A message: a JSON-RPC request whose answer may hold a quote, under status 200. */
export interface RemoteCall extends z.output<typeof callSchema> {
  protocol: "mcp" | "a2a";
  /** As it was sent. */
  text: string;
}

export async function remoteCallIn({
  body,
  content,
}: Pick<MerchantRequest, "body" | "content">): Promise<RemoteCall | undefined> {
  if (content && content.bytes > MAX_CALL_BYTES) return undefined;
  const text = content
    ? (await firstBytes(content.read(), MAX_CALL_BYTES)).bytes.toString()
    : JSON.stringify(body ?? "");
  const json = text.includes('"jsonrpc"') ? jsonOrUndefined(text) : undefined;
  const call = json && nestsWithin(json, MAX_DEPTH) ? callSchema.safeParse(json).data : undefined;
  return call && { ...call, protocol: call.method === "tools/call" ? "mcp" : "a2a", text };
}

export function carriesPayment({ params }: RemoteCall): boolean {
  return (params._meta?.["x402/payment"] ?? params.message?.metadata?.["x402.payment.payload"]) !== undefined;
}

/** Equal for two tries of one call. A client draws its ids, and its trace in `_meta`, anew for each. */
export function digestOfCall({ text }: RemoteCall): string {
  return sha256(
    editJson(text, ({ method, params }) => {
      const { _meta, message, ...rest } = params as RemoteCall["params"];
      return [method, rest, message && { ...message, messageId: undefined }];
    }),
  );
}

/** An earlier try's answer, under the id that this try waits for. */
export function answering({ id }: RemoteCall, response: MerchantResponse): MerchantResponse {
  if (!/json|event-stream/i.test(response.headers["content-type"] ?? "")) return response;
  const isAnswer = (json: unknown): boolean =>
    json instanceof Object && ("result" in json || "error" in json) && "id" in json;
  const withId = (text: string): string =>
    isAnswer(jsonOrUndefined(text)) ? editJson(text, (answer) => ({ ...answer, id })) : text;
  const { "content-length": _length, "content-encoding": _encoding, ...headers } = response.headers;
  return { ...response, headers, body: editMessages(response, MAX_RESULT_BYTES, withId) };
}
