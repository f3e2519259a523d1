import type { MerchantResponse } from "@/lib/payments/merchants";
import type { CallEnding } from "@/lib/payments/open-calls";
import type { Arrival } from "@/lib/payments/phases/collect";
import { waitForPayment } from "@/lib/payments/receipts/wait";
import { isFinished, type Payment } from "@/lib/payments/state/payment";
import type { Runtime } from "@/lib/runtime/runtime";
import type { Chunks } from "@/lib/system/streams";
import { addAbortSignal } from "node:stream";
import type { Call } from "./ask-merchant";

type End = (ending: CallEnding) => void;

export function hasNoBody(method: string, status: number): boolean {
  return method === "HEAD" || [204, 205, 304].includes(status);
}

/** A paid answer is handed on only once its payment is committed as paid. */
function arrivalFor({ arrivals }: Runtime, { id, status }: Payment): Arrival | undefined {
  const arrival = arrivals.get(id);
  return arrival && !arrival.spool.fault && (!arrival.isPaid || status === "approved") ? arrival : undefined;
}

/** `Tripwire-Wait` bounds the wait for a decision. Once the request has gone, the limits on a merchant take over. */
async function waitForAnswer(runtime: Runtime, { terms, signal }: Call, known: Payment): Promise<Payment> {
  const isReady = (payment: Payment): boolean => isFinished(payment) || arrivalFor(runtime, payment) !== undefined;
  const isSent = ({ details, waitsOn }: Payment): boolean => details.sending !== undefined && waitsOn !== "halt";
  const until = (payment: Payment): boolean => isReady(payment) || isSent(payment);
  const decided = await waitForPayment(runtime, known, terms.waitMs, { signal, until });
  const { totalMs } = runtime.config.limits;
  return waitForPayment(runtime, decided, totalMs, { signal, until: (now) => isReady(now) || !isSent(now) });
}

async function* endingIn(open: () => Chunks, fault: () => unknown): AsyncGenerator<Uint8Array> {
  yield* open();
  if (fault()) throw new Error("The merchant's answer broke off");
}

async function answerOf(
  runtime: Runtime,
  payment: Payment,
  signal: AbortSignal,
): Promise<MerchantResponse | undefined> {
  const arrival = arrivalFor(runtime, payment);
  const { response: kept } = payment.details;
  // A 402 to a paid request is a new quote, which a caller with a wallet of its own might pay.
  if ((arrival ?? kept)?.status === 402) return undefined;
  if (arrival) {
    const { status, headers, spool } = arrival;
    const reader = addAbortSignal(
      signal,
      spool.read().on("error", () => undefined),
    );
    return {
      status,
      headers,
      body: endingIn(
        () => reader,
        () => spool.fault,
      ),
    };
  }
  const open = kept && isFinished(payment) && (await runtime.bodies.find(kept.sha256));
  if (!open) return undefined;
  const { status, contentType, headers = { "content-type": contentType }, incomplete } = kept;
  return { status, headers, body: endingIn(open, () => incomplete) };
}

/** A client may hang up the moment it has the last byte, so the call ends as that byte is handed on. */
async function* handedOver({ headers, body }: MerchantResponse, end: End): AsyncGenerator<Uint8Array> {
  let left = Number(headers["content-length"] ?? Infinity);
  try {
    for await (const chunk of body) {
      if ((left -= chunk.length) <= 0) end("delivered");
      yield chunk;
    }
    end("delivered");
  } catch (error) {
    end("failed");
    throw error;
  } finally {
    end("left");
  }
}

/** Waits for a payment's answer, and tells `end` how handing it over went. */
export async function awaitAnswer(
  runtime: Runtime,
  call: Call,
  known: Payment,
  end: End,
): Promise<{ payment: Payment; response?: MerchantResponse }> {
  const payment = await waitForAnswer(runtime, call, known);
  const response = await answerOf(runtime, payment, call.signal);
  if (!response) end(isFinished(payment) ? "failed" : "left");
  else if (response.status >= 400) end("failed");
  else if (hasNoBody(call.method, response.status)) end("delivered");
  return { payment, response: response && { ...response, body: handedOver(response, end) } };
}
