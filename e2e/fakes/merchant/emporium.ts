import { createHash } from "node:crypto";
import { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { paymentMiddleware } from "@x402/express";
import express, { type RequestHandler } from "express";
import type { FakeChain } from "./chain";
import { officialSeller } from "./official";
import { settle } from "./facilitator";
import { offer, v2Quote, WALLET_A } from "./quotes";
import { serveHttps } from "./server";

const MEGABYTE = Buffer.alloc(2 ** 20, Buffer.from("89504e470d0a1a0a00ff", "hex"));

/** Says what it was sent. A multipart boundary is the client's own choice, so it is left out. */
const describeRequest: RequestHandler = async (request, response) => {
  const [type, boundary] = request.headers["content-type"]?.split("; boundary=") ?? [];
  const hash = createHash("sha256");
  const chunks: Buffer[] = await request.toArray();
  if (boundary) hash.update(Buffer.concat(chunks).toString("latin1").replaceAll(boundary, ""));
  else for (const chunk of chunks) hash.update(chunk);
  const { method, originalUrl: url, headers } = request;
  response
    .set("x-merchant", "emporium")
    .json({ method, url, type, trace: headers["x-trace"], body: hash.digest("hex") });
};

/** The official x402 middleware in front of every shape of request and answer. Whatever is under /paid or /upfront costs a cent. */
export async function startEmporium(chain: FakeChain) {
  const accepts = { scheme: "exact", network: "eip155:8453" as const, price: "$0.01", payTo: WALLET_A };
  const routes = { "/paid/*": { accepts: { ...accepts, maxTimeoutSeconds: 300 } } };
  /** The middleware holds every answer back until its end, so a seller that streams calls the facilitator itself. */
  const settleFirst: RequestHandler = async (request, response, next) => {
    const payment = request.get("payment-signature");
    const settled = payment ? await settle(chain, payment, offer(0.01)) : undefined;
    if (!settled?.success)
      return void response
        .status(402)
        .set(v2Quote([offer(0.01)]).headers)
        .json({});
    response.set(settled.headers);
    next();
  };
  /** Each stream waits here between its first event and its last. */
  const streams: (() => void)[] = [];
  const sockets = new Set<unknown>();

  const app = express()
    .use((request, _response, next) => (sockets.add(request.socket), next()))
    .use(paymentMiddleware(routes, officialSeller(chain)))
    .all("/paid/echo{/*rest}", describeRequest)
    .use("/upfront", settleFirst)
    .get(["/paid/download/:megabytes", "/upfront/download/:megabytes"], (request, response) => {
      const megabytes = Number(request.params.megabytes);
      response.type("image/png").set("content-length", String(megabytes * MEGABYTE.length));
      Readable.from(Array<Buffer>(megabytes).fill(MEGABYTE)).pipe(response);
    })
    .get("/paid/gzip", (_request, response) => {
      response
        .type("text/plain")
        .set("content-encoding", "gzip")
        .send(gzipSync("low tide ".repeat(5000)));
    })
    .get("/upfront/stream", (_request, response) => {
      response.type("text/event-stream").write("data: first\n\n");
      streams.push(() => response.end("data: last\n\n"));
    })
    .get("/paid/slow/:ms", async (request, response) => {
      response.json(await sleep(Number(request.params.ms), { done: true }));
    })
    .post("/paid/accepted", (_request, response) => {
      response.status(202).set({ location: "/jobs/7", "retry-after": "20" }).json({ job: 7 });
    })
    .post("/paid/see-other", (_request, response) => response.redirect(303, "/jobs/7"))
    .get("/jobs/7", (_request, response) => void response.json({ result: "done" }))
    .all("/moved/:status", (request, response) => response.redirect(Number(request.params.status), "/paid/echo"))
    .get("/free/:status", (request, response) => {
      response.status(Number(request.params.status)).set("retry-after", "3").send("as it is");
    });

  return { ...(await serveHttps(app)), streams, sockets };
}
