import { SECOND } from "@/lib/core/time";
import type { Spool } from "@/lib/db/bodies/spool";
import type { MerchantResponse } from "@/lib/payments/merchants";
import type { CallEnding } from "@/lib/payments/open-calls";
import type { Arrival } from "@/lib/payments/phases/collect";
import { waitForPayment } from "@/lib/payments/receipts/wait";
import { isFinished, type Payment } from "@/lib/payments/state/payment";
import type { Runtime } from "@/lib/runtime/runtime";
import type { Chunks } from "@/lib/system/streams";
import { addAbortSignal } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import type { Call } from "./ask-merchant";

/** How long after its last event a stream may take to end. */
const LAST_EVENT_TO_END_MS = SECOND;

/** One caller's hold on a payment, from before that is committed until the caller has its answer or has left. */
export class Hold {
  /** Says how the call ends if the caller hangs up now. */
  onLeaving = (): CallEnding | Promise<CallEnding> => "left";
  private held: Promise<Payment | undefined> | undefined;

  constructor(
    private readonly runtime: Runtime,
    private readonly call: Call,
    readonly fingerprint: string,
  ) {
    call.signal.addEventListener("abort", () => this.end(this.onLeaving()));
  }

  take(payment: Promise<Payment | undefined>): Promise<Payment | undefined> {
    if (this.call.terms.requestKey === undefined) this.held = payment;
    if (this.call.signal.aborted) this.end("left");
    return payment;
  }

  /** Only the first ending counts. */
  end(ending: CallEnding | Promise<CallEnding>): void {
    if (this.held) this.runtime.calls.close(this.fingerprint, this.held, ending);
    this.held = undefined;
  }
}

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
  const open = kept && !kept.pruned && isFinished(payment) && (await runtime.bodies.find(kept.sha256));
  if (!open) return undefined;
  const { status, contentType, headers = { "content-type": contentType }, incomplete } = kept;
  return { status, headers, body: endingIn(open, () => incomplete) };
}

/** A client may hang up the moment it has the last byte, so the call ends as that byte is handed on. */
async function* handedOver({ headers, body }: MerchantResponse, hold: Hold, spool?: Spool): AsyncGenerator<Uint8Array> {
  const length = Number(headers["content-length"] ?? Infinity);
  let handed = 0;
  // A client of an event stream hangs up at the last event, such as `[DONE]`, which can be before the stream ends.
  if (spool && headers["content-type"]?.startsWith("text/event-stream")) {
    hold.onLeaving = async () =>
      (await Promise.race([spool.endsAt(handed), sleep(LAST_EVENT_TO_END_MS, false)])) ? "delivered" : "left";
  }
  try {
    for await (const chunk of body) {
      if ((handed += chunk.length) >= length) hold.end("delivered");
      yield chunk;
    }
    hold.end("delivered");
  } catch (error) {
    hold.end("failed");
    throw error;
  } finally {
    hold.end(hold.onLeaving());
  }
}

/** Waits for a payment's answer, and tells `hold` how handing it over went. */
export async function awaitAnswer(
  runtime: Runtime,
  call: Call,
  known: Payment,
  hold: Hold,
): Promise<{ payment: Payment; response?: MerchantResponse }> {
  const payment = await waitForAnswer(runtime, call, known);
  const spool = arrivalFor(runtime, payment)?.spool;
  const response = await answerOf(runtime, payment, call.signal);
  if (!response) hold.end(isFinished(payment) ? "failed" : "left");
  else if (response.status >= 400) hold.end("failed");
  else if (hasNoBody(call.method, response.status)) hold.end("delivered");
  return { payment, response: response && { ...response, body: handedOver(response, hold, spool) } };
}
