import type { ClientRequest, IncomingMessage, ServerResponse } from "node:http";
import type { Duplex } from "node:stream";
import { pipeline } from "node:stream/promises";
import { readCarriedQuote } from "@/lib/adapters/x402/carriers/carried";
import { HTTP_STATUS, isTripwireError, messageOf } from "@/lib/core/errors";
import { MAX_CALL_BYTES } from "@/lib/payments/remote-calls";
import type { Chunks } from "@/lib/system/streams";
import { type Answer, answerOf, deliver, errorAnswer, passedOn } from "./messages";
import type { Payer } from "./payer";
import type { ProxyHandlers, Target } from "./proxy";
import { Spool } from "./spool";
import { answerTo, type Upstream } from "./upstream";

export interface RelayOptions {
  upstream: Upstream;
  pay: Payer;
  maxBodyMb: number;
  say(line: string): void;
}

/** The flags set the terms of a purchase, and only Tripwire reports on one. */
const TRIPWIRE_HEADERS = /^tripwire-/;

/** Reserved names resolve nowhere, so only a server that plays such a merchant, as the demo does, can answer. */
const RESERVED_HOST = /\.example$/;

const drained = (request: ClientRequest): Promise<void> =>
  new Promise((resolve) => {
    const done = (): void => (request.off("drain", done).off("close", done), resolve());
    request.on("drain", done).on("close", done);
  });

/** Copies a body to the spool, and to the host for as long as the host listens. */
async function copyBody(body: IncomingMessage, spool: Spool, direct?: ClientRequest): Promise<void> {
  // Node does not end a request whose client hangs up after an early answer.
  const { socket } = body;
  const abandon = (): void => {
    body.destroy();
    direct?.destroy();
  };
  socket.once("close", abandon);
  for await (const chunk of body) {
    await spool.append(chunk);
    if (direct && !direct.destroyed && !direct.write(chunk)) await drained(direct);
  }
  socket.off("close", abandon);
  direct?.end();
}

/** The answer's body, unless it asks for payment: by a 402, or inside the result of an MCP or A2A call. */
async function freeBodyOf(
  answer: IncomingMessage,
  { method = "GET", headers: sent }: IncomingMessage,
  spool: Spool,
  copied: Promise<void>,
): Promise<Chunks | undefined> {
  const { statusCode: status = 502 } = answer;
  if (status === 402) return undefined;
  // Only a short request is waited for, since a long one may still be going out while its answer comes in.
  const isShortJson = /json/i.test(sent["content-type"] ?? "") && Number(sent["content-length"]) <= MAX_CALL_BYTES;
  if (!isShortJson) return answer;
  await copied;
  if (!spool.isWhole) return answer;
  const content = { bytes: spool.size, read: () => spool.replay() };
  const { "content-type": type = "", "content-encoding": encoding = "" } = answer.headers;
  const headers = { "content-type": type, "content-encoding": encoding };
  const unpaid = await readCarriedQuote({ method, content }, { status, headers, body: answer });
  return "response" in unpaid ? unpaid.response.body : undefined;
}

function headOf({ statusCode, statusMessage }: IncomingMessage, headers: string[]): string {
  const lines = headers.map((text, index) => (index % 2 === 0 ? `${text}: ` : `${text}\r\n`));
  return `HTTP/1.1 ${statusCode} ${statusMessage}\r\n${lines.join("")}\r\n`;
}

/** Sends each request straight to its host, and again through the gateway if the host wants payment. */
export function createRelay({ upstream, pay, maxBodyMb, say }: RelayOptions): ProxyHandlers {
  function failure({ url }: Target, { method }: IncomingMessage, error: unknown): Answer {
    const message = isTripwireError(error) ? error.message : `${url.host} gave no answer: ${messageOf(error)}.`;
    say(`${method} ${url.origin}${url.pathname} failed. ${message}`);
    if (isTripwireError(error)) return errorAnswer(HTTP_STATUS[error.code], error.code, message);
    return errorAnswer(502, "unreachable", message);
  }

  async function relay(target: Target, request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { url, path } = target;
    const left = new AbortController();
    response.on("close", () => response.writableFinished || left.abort());
    const { method } = request;
    const { signal } = left;
    const headers = passedOn(request, TRIPWIRE_HEADERS);
    if (request.headers["transfer-encoding"]) headers["Transfer-Encoding"] = request.headers["transfer-encoding"];
    const isPayable = url.protocol === "https:";
    const direct =
      isPayable && RESERVED_HOST.test(url.hostname) ? undefined : upstream(url, { method, path, headers, signal });
    const spool = new Spool(maxBodyMb);
    const copied = copyBody(request, spool, direct).catch(() => left.abort());

    async function answer(): Promise<Answer> {
      const unpaid = direct && (await answerTo(direct));
      const body = unpaid && isPayable ? await freeBodyOf(unpaid, request, spool, copied) : unpaid;
      if (unpaid && body) return { ...answerOf(unpaid, TRIPWIRE_HEADERS), body };
      direct?.destroy();
      await copied;
      signal.throwIfAborted();
      return pay({ url, request, spool, signal });
    }

    try {
      const reply = await answer().catch((error) =>
        signal.aborted ? Promise.reject(error) : failure(target, request, error),
      );
      await deliver(reply, response);
    } finally {
      await copied;
      await spool.close();
    }
  }

  /** The gateway carries no WebSocket, so the host's answer stands, a 402 included. */
  async function upgrade(target: Target, request: IncomingMessage, socket: Duplex): Promise<void> {
    const headers = { ...passedOn(request, TRIPWIRE_HEADERS), connection: "Upgrade", upgrade: request.headers.upgrade };
    const direct = upstream(target.url, { method: request.method, path: target.path, headers }).end();
    socket.on("close", () => direct.destroy());
    direct.on("upgrade", (accepted, host, head) => {
      socket.write(headOf(accepted, accepted.rawHeaders), "latin1");
      host.setTimeout(0).unshift(head);
      pipeline(socket, host, socket).catch(() => socket.destroy());
    });
    const declined = await answerTo(direct).catch((error) => Promise.reject(failure(target, request, error)));
    const kept = Object.entries(passedOn(declined));
    const flat = kept.flatMap(([name, values]) => [values].flat().flatMap((value) => [name, value]));
    socket.write(headOf(declined, [...flat, "Connection", "close"]), "latin1");
    await pipeline(declined, socket);
  }

  return {
    request: relay,
    upgrade,
    distrusted: (host) =>
      say(
        `The program refused this run's TLS for ${host}. If it pins certificates or needs HTTP/2, add the host to NO_PROXY.`,
      ),
  };
}
