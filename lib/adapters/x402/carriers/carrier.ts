import type { JsonObject } from "@/lib/adapters/x402/offers/offer";
import type { RemoteCall } from "@/lib/payments/remote-calls";

/** What one message of an answer says about payment. It may be the last, and say nothing. */
export interface Word {
  /** A demand for payment, with what a payment must name to meet it. */
  demand?: { quote: JsonObject; thread: JsonObject };
  receipt?: JsonObject;
  /** The payment was turned down. */
  complaint?: string;
}

/** A protocol that carries x402 inside its own messages. */
export interface Carrier {
  /** Undefined for a message that leaves the call open. */
  read(result: JsonObject): Word | undefined;
  /** The call's parameters, with the payment in them. Every try of one payment gets the same `id`. */
  withPayment(params: RemoteCall["params"], payment: JsonObject, thread: JsonObject, id: string): object;
  headers?: Record<string, string>;
}
