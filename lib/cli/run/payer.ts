import type { IncomingMessage } from "node:http";
import { buffer } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { z } from "zod";
import {
  DEFAULT_WAIT_SECONDS,
  gatewayHeaders,
  type GatewayOptions,
  gatewayUrl,
  merchantLocation,
} from "@/lib/client/gateway";
import { messageOf, TripwireError } from "@/lib/core/errors";
import { type Answer, answerOf, passedOn } from "./messages";
import type { Spool } from "./spool";
import { answerTo, type Upstream } from "./upstream";

export interface Tripwire {
  url: string;
  agentKey?: string;
  upstream: Upstream;
}

export interface Order {
  url: URL;
  request: IncomingMessage;
  spool: Spool;
  signal: AbortSignal;
}

/** Sends a request through the gateway, and gives the answer as the merchant would have. */
export type Payer = (order: Order) => Promise<Answer>;

/** A longer wait is worth a line on the terminal. The gateway joins the repeat that follows to the same payment. */
const QUIET_WAIT_SECONDS = 2;
const CHECK_TIMEOUT_MS = 15_000;
/** The gateway would take a request that names another origin for a browser's, and refuse it. */
const NOT_FOR_THE_GATEWAY = /^(host|content-length|origin|sec-fetch-site|tripwire-.*)$/;

const refusalSchema = z.object({ error: z.string() });

function unreachable(url: string, error: unknown): TripwireError {
  const fix = "Check that it is running (`tripwire start`) and that TRIPWIRE_URL is right.";
  return new TripwireError("unavailable", `Tripwire at ${url} gave no answer (${messageOf(error)}). ${fix}`);
}

/** Throws unless the server is there and takes the key. */
export async function checkAccess({ url, agentKey, upstream }: Tripwire): Promise<void> {
  const headers = agentKey ? { authorization: `Bearer ${agentKey}` } : {};
  const request = upstream(new URL(`${url}/api/agent/policy`), {
    headers,
    signal: AbortSignal.timeout(CHECK_TIMEOUT_MS),
  });
  const answer = await answerTo(request.end()).catch((error) => Promise.reject(unreachable(url, error)));
  const { statusCode: status } = answer.resume();
  if (status === 401 || status === 403) {
    const problem = agentKey
      ? "does not take TRIPWIRE_AGENT_KEY as an agent's key"
      : "needs a key in TRIPWIRE_AGENT_KEY";
    throw new TripwireError("unauthorized", `Tripwire at ${url} ${problem}. Make one on its Agents page.`);
  }
  if (status !== 200) throw unreachable(url, `HTTP ${status}`);
}

/** The gateway hands on no merchant's 402, and marks its other errors. */
const isRefusal = ({ statusCode, headers }: IncomingMessage): boolean =>
  statusCode === 402 || "tripwire-error" in headers;

const isUndecided = (answer: IncomingMessage): boolean =>
  isRefusal(answer) && /^(pending_|paying)/.test(String(answer.headers["tripwire-status"]));

export function createPayer(tripwire: Tripwire, terms: GatewayOptions, say: (line: string) => void): Payer {
  const { waitSeconds: wholeWait = DEFAULT_WAIT_SECONDS } = terms;
  const reported = new Set<unknown>();

  function send({ url, request, spool, signal }: Order, waitSeconds: number): Promise<IncomingMessage> {
    const body = spool.replay();
    const headers = {
      ...passedOn(request, NOT_FOR_THE_GATEWAY),
      ...(spool.size > 0 && { "content-length": spool.size }),
      ...gatewayHeaders(tripwire.agentKey, { ...terms, waitSeconds }),
    };
    const sent = tripwire.upstream(gatewayUrl(tripwire.url, url), { method: request.method, headers, signal });
    // The gateway may refuse before it has read the body. Any other failure to send also fails the answer.
    pipeline(body, sent).catch(() => undefined);
    return answerTo(sent).catch((error) => Promise.reject(unreachable(tripwire.url, error)));
  }

  return async (order) => {
    // The query is left out, because it may hold a secret.
    const subject = `${order.request.method} ${order.url.origin}${order.url.pathname}`;
    const link = ({ headers }: IncomingMessage): string =>
      headers["tripwire-receipt"] ? ` ${tripwire.url}/r/${headers["tripwire-receipt"]}` : "";

    let message = await send(order, Math.min(wholeWait, QUIET_WAIT_SECONDS));
    if (isUndecided(message) && wholeWait > QUIET_WAIT_SECONDS) {
      const awaited = message.headers["tripwire-status"] === "pending_human" ? "the owner" : "a decision";
      say(`${subject} is waiting for ${awaited}.${link(message.resume())}`);
      message = await send(order, wholeWait - QUIET_WAIT_SECONDS);
    }

    const { headers } = message;
    const { location, "tripwire-receipt": id, "tripwire-status": status, "tripwire-paid-usd": paidUsd } = headers;
    const answer = answerOf(message, /^location$/);
    if (location) answer.headers.location = merchantLocation(location);
    if (isRefusal(message)) {
      const body = await buffer(message);
      const reason =
        body.length > 0 ? refusalSchema.parse(JSON.parse(body.toString())).error : headers["tripwire-error"];
      say(`${subject} got no answer (${status ?? "refused"}). ${reason}${link(message)}`);
      return { ...answer, body: [body] };
    }
    if (id && reported.has(id)) say(`${subject} repeated an earlier request, and was not paid again.${link(message)}`);
    else if (status === "approved") say(`${subject} cost $${paidUsd}.${link(message)}`);
    else if (status) say(`${subject} was answered, and its payment is ${status}.${link(message)}`);
    reported.add(id);
    return answer;
  };
}
