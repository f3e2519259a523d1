import { createHash } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { buffer } from "node:stream/consumers";
import express, { type RequestHandler } from "express";
import type { FakeChain } from "./chain";
import { settle } from "./facilitator";
import { offer, v2Quote } from "./quotes";
import { serveHttps } from "./server";

export const sha256 = (bytes: Uint8Array | string): string => createHash("sha256").update(bytes).digest("hex");

/** Settles through the official facilitator before any work is done, so that a failed answer has been paid for. */
function paywall(chain: FakeChain, priceUsd: number): RequestHandler {
  const terms = offer(priceUsd);
  const quote = v2Quote([terms]);
  return async (request, response, next) => {
    const payment = request.get("payment-signature");
    const settled = payment ? await settle(chain, payment, terms) : undefined;
    if (!settled?.success) return void response.status(402).set(quote.headers).json(quote.body);
    response.set(settled.headers);
    next();
  };
}

/** The same goods under `/free`, under `/paid` for one cent, and under `/dear` for six. */
export async function startShop(chain: FakeChain) {
  const gate = new EventEmitter();
  const goods = express
    .Router()
    .all("/echo{/*rest}", async (request, response) => {
      const { method, originalUrl: path, headers } = request;
      const body = await buffer(request);
      response.json({ method, path, headers, sha256: sha256(body), start: body.toString("utf8", 0, 1000) });
    })
    .all("/redirect", (request, response) => response.redirect(Number(request.query.status), String(request.query.to)))
    .get("/events", async (_request, response) => {
      response.type("text/event-stream").write("data: first\n\n");
      await once(gate, "open");
      response.end("data: last\n\n");
    })
    .get("/cut", (_request, response) => void response.write("half", () => response.destroy()));
  const app = express()
    .use("/free", goods)
    .use("/paid", paywall(chain, 0.01), goods)
    .use("/dear", paywall(chain, 0.06), goods);

  /** `goods` takes a test's own routes, and `finishEvents` lets the open streams end. */
  return { ...(await serveHttps(app)), goods, finishEvents: () => gate.emit("open") };
}
