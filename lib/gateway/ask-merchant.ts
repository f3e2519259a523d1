import { TripwireError } from "@/lib/core/errors";
import { type Micros, usd } from "@/lib/core/money/usd";
import { sharedRead } from "@/lib/db/shared-reads";
import { denials } from "@/lib/ladder/blocks";
import type { Finding } from "@/lib/ladder/codes";
import type { Rules } from "@/lib/ladder/rules";
import type { PaymentEngine } from "@/lib/payments/engine";
import { type Challenge, type Content, type MerchantResponse, readByStatus } from "@/lib/payments/merchants";
import { askPrice, maySignIn } from "@/lib/payments/phases/quote";
import { notPublic, type Quote } from "@/lib/payments/rail";
import { type Halt, readHalt } from "@/lib/safety/halt";
import { payeeOf } from "@/lib/screening/payee";
import type { Chunks } from "@/lib/system/streams";
import type { Admit } from "./admission";
import type { HeaderMap } from "./headers";
import type { Terms } from "./terms";

/** An agent's request, as the merchant is to get it. */
export interface Call {
  agentId: string;
  /** Throws if its key no longer pays. Absent where the way in has checked that. */
  checkKey?: () => Promise<unknown>;
  url: URL;
  method: string;
  /** By lower-case name. */
  headers: HeaderMap;
  body: Chunks;
  /** The body is known to be small, or absent. */
  isShort?: boolean;
  terms: Terms;
  /** Aborts when the caller leaves. */
  signal: AbortSignal;
}

export type Asked = { response: MerchantResponse } | { quote: Quote; challenge?: Challenge };

/** The most that a call may cost. */
export function ceilingOf({ agentId, terms }: Call, rules: Rules): Micros {
  if (terms.maxUsd !== undefined) return usd(terms.maxUsd);
  return Math.min(rules.capMicros, rules.agent(agentId).capMicros ?? Infinity);
}

/** What the owner has said, as it is just before a request leaves. */
export interface Orders {
  rules: Rules;
  halt: Halt | undefined;
}

const sharedOrders = sharedRead(async (engine: PaymentEngine): Promise<Orders> => {
  const [rules, halt] = await Promise.all([engine.rules.read(engine.db.read), readHalt(engine)]);
  return { rules, halt };
});

/** No request leaves without them, and only one that is admitted gets them. */
export async function readOrders(engine: PaymentEngine, admit: Admit): Promise<Orders> {
  const [orders] = await Promise.all([sharedOrders(engine), admit()]);
  return orders;
}

function whyNothingMayLeave(call: Call, { rules, halt }: Orders): Finding | undefined {
  if (halt) return { code: "halted", reason: `Tripwire is halted: ${halt.reason}` };
  return denials([payeeOf(call.url.hostname).id], call.agentId, rules)[0];
}

/** Sends the request unpaid. An answer that asks for no payment is handed back, and a demand is priced by the rail. */
export async function askMerchant(
  engine: PaymentEngine,
  call: Call,
  content: Content | undefined,
  orders: Orders,
): Promise<Asked> {
  const { merchants, rail } = engine.ports;
  if (!merchants) throw new TripwireError("forbidden", "This Tripwire reaches no merchants. Set TRIPWIRE_RAIL.");
  const finding = whyNothingMayLeave(call, orders);
  if (finding) return { quote: { state: "refused", finding } };

  const { agentId, url, method, headers, signal } = call;
  const request = { url: url.href, method, headers, content };
  const exchange = await merchants.call(request, { signal });
  if (exchange.state === "not_public") return { quote: notPublic(exchange.reason) };
  if (exchange.state === "failed")
    throw new TripwireError(
      "merchant_unreachable",
      `${url.host} did not answer: ${exchange.reason}. Nothing was paid.`,
    );
  const unpaid = { request, signal, maySignIn: (host: string) => maySignIn(engine, agentId, host) };
  const answer = await (rail?.readUnpaid?.(unpaid, exchange.response) ?? readByStatus(exchange.response));
  if ("response" in answer) return answer;

  const { challenge } = answer;
  const order = { paymentId: "", idempotencyKey: "", agentId, payee: payeeOf(url.hostname).id, request, challenge };
  const quote = await askPrice(rail, { ...order, maxMicros: ceilingOf(call, orders.rules) });
  const reason = "Nothing is set up to pay this. The owner must set TRIPWIRE_RAIL.";
  return { quote: quote ?? { state: "refused", finding: { code: "rail_not_configured", reason } }, challenge };
}
