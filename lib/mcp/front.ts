import {
  isJSONRPCRequest,
  type JSONRPCMessage,
  StreamableHTTPClientTransport,
  type Transport,
} from "@modelcontextprotocol/client";
import { z } from "zod";
import { gatewayHeaders, type GatewayOptions, gatewayUrl } from "@/lib/client/gateway";
import { messageOf } from "@/lib/core/errors";
import { screenText } from "@/lib/payments/receipts/screen-body";
import { toolError } from "./tool";

/** Clients give a call a minute. After this the model is told to call again, which joins the same payment. */
const WAIT_SECONDS = 45;
const INTERNAL_ERROR = -32603;
const MAX_ERROR_LENGTH = 1000;
const BASE64 = /^[A-Za-z0-9+/]*={0,2}$/;

const refusalSchema = z.object({ error: z.string() });
const handshakeSchema = z.object({ protocolVersion: z.string() });

export interface FrontOptions extends GatewayOptions {
  remote: URL;
  /** Tripwire's address. */
  url: string;
  agentKey?: string;
}

/** The gateway hands on no merchant's 402, and marks its other errors. */
async function fetchOrRefusal(url: string | URL, init?: RequestInit): Promise<Response> {
  const response = await fetch(url, init);
  if (response.status !== 402 && !response.headers.has("tripwire-error")) return response;
  throw new Error(`${refusalSchema.parse(await response.json()).error} Do not pay another way.`);
}

/** A model reads all of this, the descriptions of tools too. Only the bytes of an image or a file are left alone. */
async function screened(value: unknown): Promise<unknown> {
  if (typeof value === "string") return screenText(value);
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return Promise.all(value.map(screened));
  const isMedia = "mimeType" in value || "uri" in value;
  const members = Object.entries(value).map(async ([name, member]: [string, unknown]) => {
    const isBytes =
      isMedia && (name === "data" || name === "blob") && typeof member === "string" && BASE64.test(member);
    return [await screenText(name), isBytes ? member : await screened(member)];
  });
  return Object.fromEntries(await Promise.all(members));
}

/** Joins an MCP client to a remote server through the gateway, which pays for the tools that ask. */
export async function front(client: Transport, options: FrontOptions, warn: (text: string) => void): Promise<void> {
  const headers = gatewayHeaders(options.agentKey, { waitSeconds: WAIT_SECONDS, ...options });
  const remote = new StreamableHTTPClientTransport(gatewayUrl(options.url, options.remote), {
    requestInit: { headers },
    fetch: fetchOrRefusal,
  });
  /** The method of each request that has no answer yet. */
  const open = new Map<unknown, string>();
  let inOrder = Promise.resolve();

  function handOn(message: JSONRPCMessage): void {
    const id = "id" in message ? message.id : undefined;
    if ("result" in message && open.get(id) === "initialize")
      remote.setProtocolVersion(handshakeSchema.safeParse(message.result).data?.protocolVersion ?? "");
    if (!("method" in message)) open.delete(id);
    inOrder = inOrder
      .then(async () =>
        client.send({ ...((await screened(message)) as JSONRPCMessage), ...(id !== undefined && { id }) }),
      )
      .catch((error: unknown) => warn(messageOf(error)));
  }

  function fail(id: string | number | undefined, error: unknown): void {
    const message = messageOf(error).slice(0, MAX_ERROR_LENGTH);
    if (id === undefined) return warn(message);
    const method = open.get(id);
    if (method === "tools/call")
      handOn({ jsonrpc: "2.0", id, result: { ...toolError(message), resultType: "complete" } });
    else if (method) handOn({ jsonrpc: "2.0", id, error: { code: INTERNAL_ERROR, message } });
  }

  remote.onmessage = handOn;
  client.onclose = () => void remote.close();
  client.onmessage = (message) => {
    const request = isJSONRPCRequest(message) ? message : undefined;
    if (request) open.set(request.id, request.method);
    const onRequestStreamEnd = (): void => fail(request?.id, "The answer broke off. It may have been paid for.");
    remote.send(message, request && { onRequestStreamEnd }).catch((error: unknown) => fail(request?.id, error));
  };
  await remote.start();
  await client.start();
}
