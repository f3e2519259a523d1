import type { PriceQuote, QuoteRequest } from "@/lib/gateway/quote-schema";
import type { Receipt, Status } from "@/lib/payments/receipts/schema";
import type { AgentPolicy } from "@/lib/reports/agent-policy-schema";
import { type ClientOptions, connect } from "./connection";
import type { GatewayOptions } from "./gateway";
import { type FetchWith, gatewayFetch } from "./gateway-fetch";
import { type PayingFetch, payingFetch, type Purchase } from "./paying-fetch";
import { download, pay, type PaymentIntent, readReceipt, receiptPath, type WaitOptions } from "./payments";

export { PaymentRefusal, TripwireApiError } from "./errors";
export type { AgentPolicy, ClientOptions, GatewayOptions, PayingFetch, PaymentIntent, Purchase, Receipt, WaitOptions };

export type GatewayFetch = FetchWith<GatewayOptions>;

export interface ReceiptQuery {
  /** At most 200. */
  limit?: number;
  /** The `nextCursor` of the page before. */
  cursor?: string;
  status?: Status;
  payee?: string;
  /** Text to search for. */
  q?: string;
  /** An ISO date or time. */
  from?: string;
  to?: string;
}

export interface TripwireClient {
  /** Resolves with the receipt, blocked or not. Waits 120 seconds for a decision unless told otherwise. */
  pay(intent: PaymentIntent, options?: WaitOptions): Promise<Receipt>;
  receipt(id: string, options?: WaitOptions): Promise<Receipt>;
  receipts(query?: ReceiptQuery): Promise<{ receipts: Receipt[]; nextCursor: string | null }>;
  /** The whole body that a payment bought. It is the merchant's, and untrusted. */
  download(id: string): Promise<ArrayBuffer>;
  /** Ends a payment that has not started paying. */
  cancel(id: string): Promise<Receipt>;
  policy(): Promise<AgentPolicy>;
  /** What a request would cost. It is sent to the merchant unpaid. */
  quote(request: QuoteRequest): Promise<PriceQuote>;
  /** A `fetch` that sends every https request through the gateway. A refusal is a `Response`, never an exception. */
  fetch(defaults?: GatewayOptions): GatewayFetch;
  /** A `fetch` that answers a 402 by paying through Tripwire. It throws `PaymentRefusal` when it has no response. */
  wrapFetch(purchase: Purchase): PayingFetch;
}

export function createClient(options: ClientOptions = {}): TripwireClient {
  const server = connect(options);
  return {
    pay: (intent, waiting) => pay(server, intent, waiting),
    receipt: (id, waiting) => readReceipt(server, id, waiting),
    receipts(query = {}) {
      const given = Object.entries(query).flatMap(([name, value]) => (value === undefined ? [] : [[name, `${value}`]]));
      return server.json(`/api/receipts?${new URLSearchParams(given)}`);
    },
    download: (id) => download(server, id),
    cancel: (id) => server.json(`${receiptPath(id)}/cancel`, { body: {} }),
    policy: () => server.json("/api/agent/policy"),
    quote: (request) => server.json("/api/quote", { body: request }),
    fetch: (defaults = {}) => gatewayFetch(server, defaults),
    wrapFetch: (purchase) => payingFetch(server, purchase),
  };
}
