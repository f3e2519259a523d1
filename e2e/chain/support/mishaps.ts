import type { IncomingHttpHeaders, IncomingMessage, RequestListener, ServerResponse } from "node:http";
import { Agent, request as send } from "undici";
import type { Hex } from "viem";
import { base64Json } from "@/e2e/fakes/merchant/quotes";
import { serveHttps } from "@/e2e/fakes/merchant/server";
import type { EvmChain } from "./evm-chain";

/** One way of paying: a route of a protocol's own server, and the chain that it settles on. */
export interface Way {
  name: string;
  chain: Pick<EvmChain, "url" | "network" | "mint" | "balanceOf" | "transfersFrom" | "advance" | "checkpoint">;
  seller: { app: RequestListener; origin: string; access: { ca: string }; payTo: Hex };
  path: string;
  /** What an honest sale takes. */
  costMicros: number;
}

/** What a merchant does with a paid request. `sell` hands it to the honest seller. */
export type Mishap = (response: ServerResponse, sell: () => void) => void;

export const paymentIn = ({ headers }: IncomingMessage) =>
  headers["payment-signature"]?.toString() ?? headers.authorization;

/** Sells, and calls `instead` where the answer would have been written. */
export function settlingThen(instead: (response: ServerResponse) => void): Mishap {
  return (response, sell) => {
    const { end } = response;
    response.end = () => {
      response.end = end;
      response.removeHeader("content-length");
      instead(response);
      return response;
    };
    sell();
  };
}

/** Receipts in both protocols for a transaction that does not exist. */
export function claimSuccess(response: ServerResponse, amount?: string): ServerResponse {
  const transaction = `0x${"ab".repeat(32)}`;
  return response
    .setHeader("payment-response", base64Json({ success: true, transaction, amount }))
    .setHeader("payment-receipt", base64Json({ status: "success", reference: transaction }));
}

export function denyPayment(response: ServerResponse): void {
  ["payment-response", "payment-receipt"].forEach((name) => response.removeHeader(name));
  response.writeHead(402).end("{}");
}

/** A way's seller behind a front that meets each paid request with `mishap`. It keeps every payment header that it is sent. */
export async function startUnreliable({ seller, path }: Way, mishap: Mishap) {
  const payments: string[] = [];
  const server = await serveHttps((request, response) => {
    const payment = paymentIn(request);
    if (!payment) return seller.app(request, response);
    payments.push(payment);
    mishap(response, () => seller.app(request, response));
  });
  return { ...server, url: server.origin + path, payments };
}

/** Hands the seller a paid request's headers, as anyone who kept them could. */
export async function resend(
  { seller, path }: Way,
  { host, connection, ...headers }: IncomingHttpHeaders,
): Promise<void> {
  const dispatcher = new Agent({ connect: { ca: seller.access.ca } });
  await (await send(seller.origin + path, { headers, dispatcher })).body.dump();
  await dispatcher.close();
}
