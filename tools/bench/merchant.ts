// The benchmark's merchant, as a process of its own. It tells its parent where it listens, and ends with it.
import { randomUUID } from "node:crypto";
import type { ServerResponse } from "node:http";
import { pipeline, Readable } from "node:stream";
import { decodePaymentSignatureHeader } from "@x402/core/http";
import { keccak256 } from "viem";
import { BASE, base64Json, offer, v2Quote } from "@/e2e/fakes/merchant/quotes";
import { serveHttps } from "@/e2e/fakes/merchant/server";
import { MB } from "@/lib/core/bytes";
import { type Settled, startChain } from "./chain";

const chain = await startChain();
const QUOTE = v2Quote([offer(0.01)]);
const GOODS = {
  image: { type: "image/png", megabyte: Buffer.alloc(MB, Buffer.from("89504e470d0a1a0a00ff", "hex")) },
  text: { type: "text/plain", megabyte: Buffer.alloc(MB, "Low tide at the north quay is at 06:12, and 0.4 m.\n") },
};

/** No signature is verified: that would cost more than either payer does, and hide the gap between them. */
function receiptFor(payment: string): string {
  const signed = decodePaymentSignatureHeader(payment).payload.authorization as Settled;
  const transaction = keccak256(signed.nonce);
  chain.settle({ ...signed, transaction });
  return base64Json({ success: true, transaction, network: BASE.network, payer: signed.from });
}

/** Each ends differently, so that the body store cannot keep them as one. */
function sendLarge(response: ServerResponse, { type, megabyte }: (typeof GOODS)["text"], megabytes: number): void {
  const pieces = [...Array<Buffer>(megabytes).fill(megabyte), Buffer.from(randomUUID())];
  pipeline(Readable.from(pieces), response.setHeader("content-type", type), () => undefined);
}

const { origin, access, env, close } = await serveHttps(({ url = "", headers }, response) => {
  const payment = headers["payment-signature"]?.toString();
  if (!payment) return void response.writeHead(QUOTE.status, QUOTE.headers).end("{}");
  response.setHeader("payment-response", receiptFor(payment));
  const [, kind, megabytes] = url.split("/");
  if (kind === "image" || kind === "text") sendLarge(response, GOODS[kind], Number(megabytes));
  else response.setHeader("content-type", "application/json").end(JSON.stringify({ tide: "low", url }));
});
process.once("disconnect", () => Promise.all([close(), chain.close()]));
process.send?.({ origin, ca: access.ca, env: { ...env, X402_RPC_URL: chain.url } });
