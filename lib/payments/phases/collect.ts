import { messageOf } from "@/lib/core/errors";
import type { Spool } from "@/lib/db/bodies/spool";
import type { SavedBody } from "@/lib/db/bodies/store";
import { allDone } from "@/lib/db/sql";
import { readPayee } from "@/lib/payees/records";
import { type PaymentEngine, withoutSecrets, type Work } from "@/lib/payments/engine";
import type { MerchantResponse } from "@/lib/payments/merchants";
import { screenStored } from "@/lib/payments/receipts/screen-body";
import { isDelivered, type KeptResponse, type Payment, withDetails } from "@/lib/payments/state/payment";
import { KB } from "@/lib/core/bytes";
import { decoded, watched } from "@/lib/system/streams";
import { setTimeout as sleep } from "node:timers/promises";

/** An answer this small and this prompt is booked with its payment, in one commit. */
const BRIEF_BYTES = 16 * KB;
const BRIEF_MS = 3;
const MAX_KEPT_HEADERS_LENGTH = 16 * KB;
const NOT_KEPT = /^(set-cookie2?|payment-required|connection|keep-alive|transfer-encoding)$/;

/** An answer that has been stored and screened, ready for the commit that names it. */
export interface Collected {
  response: KeptResponse;
  bodies: SavedBody[];
}

/** An answer on its way in. A caller connected to this process reads the spool while it fills. */
export interface Arrival extends Pick<MerchantResponse, "status" | "headers"> {
  spool: Spool;
  /** The rail has proof of payment, which is committed before the first byte is handed on. */
  isPaid: boolean;
  isBrief: Promise<boolean>;
  /** Undefined when the answer could not be stored. */
  collected: Promise<Collected | undefined>;
}

function keptHeaders(headers: Record<string, string>): Record<string, string> {
  const shortestFirst = Object.entries(headers)
    .filter(([name]) => !NOT_KEPT.test(name))
    .sort((a, b) => a[1].length - b[1].length);
  let length = 0;
  return Object.fromEntries(shortestFirst.filter((line) => (length += line.join().length) <= MAX_KEPT_HEADERS_LENGTH));
}

async function store(
  engine: PaymentEngine,
  payment: Payment,
  { status, headers }: MerchantResponse,
  spool: Spool,
): Promise<Collected> {
  const { bodies, log } = engine;
  const original = await bodies.save(spool);
  const contentType = headers["content-type"]?.slice(0, 200) ?? "application/octet-stream";
  const spooled = watched(() => spool.read());
  const open = () => decoded(original.data ? [original.data] : spooled.open(), headers["content-encoding"]);
  const screen = (mode: "mark" | "remove") => screenStored(open, contentType, mode, spool.bytes);
  // Nearly every answer is clean, and then it does not matter what the owner has said of its payee.
  const strictly = await screen("remove");
  const isSpared = strictly.kinds.length > 0 && (await readPayee(engine.db.read, payment.payeeGroup)).trust.markOnly;
  const mode = isSpared ? "mark" : "remove";
  const { body, kinds, removed, isWhole } = isSpared ? await screen(mode) : strictly;

  let copy: SavedBody | undefined;
  if (kinds.length > 0) {
    log.warn({ paymentId: payment.id, payee: payment.payee, kinds, mode, removed }, "a response held suspicious text");
    const edited = await bodies.spool().fill([body]);
    copy = await (edited.fault ? Promise.reject(edited.fault) : bodies.save(edited)).finally(() => edited.release());
  }
  const response: KeptResponse = {
    ...withoutSecrets(engine, { status, contentType, headers: keptHeaders(headers) }),
    bytes: spool.bytes,
    sha256: spool.sha256,
    ...(spool.fault && { incomplete: true, error: engine.hideSecrets(messageOf(spool.fault)) }),
    sanitized: copy !== undefined,
    // A copy of what was read before a fault is too short. Without its digest, it is made again when it is wanted.
    ...(copy && !spooled.fault && { sanitizedSha256: copy.sha256 }),
    ...((!isWhole || spooled.fault) && { partlyScreened: true }),
    receivedAt: engine.clock.now(),
  };
  return { response, bodies: copy ? [original, copy] : [original] };
}

/** Starts taking an answer in. It goes on to the end, whoever is or is not waiting for it. */
export function receive(engine: PaymentEngine, payment: Payment, response: MerchantResponse, isPaid: boolean): Arrival {
  const spool = engine.bodies.spool();
  const filled = spool.fill(response.body);
  const collected = filled
    .then(() => store(engine, payment, response, spool))
    .catch(
      (error: unknown) =>
        void engine.log.error({ payment: payment.id, error: messageOf(error) }, "an answer could not be stored"),
    );
  const isBrief = Promise.race([filled.then(({ bytes }) => bytes <= BRIEF_BYTES), sleep(BRIEF_MS, false)]);
  return { status: response.status, headers: response.headers, spool, isPaid, isBrief, collected };
}

/** Takes in an answer that nobody reads while it arrives. */
export async function collectWhole(
  engine: PaymentEngine,
  payment: Payment,
  response: MerchantResponse | undefined,
): Promise<Collected | undefined> {
  const arrival = response && receive(engine, payment, response, false);
  return arrival?.collected.finally(() => arrival.spool.release());
}

/** Ends an arrival once its answer is committed. Callers that are reading it read on. */
export function endArrival({ arrivals }: PaymentEngine, paymentId: string, arrival: Arrival): void {
  if (arrivals.get(paymentId) === arrival) arrivals.delete(paymentId);
  void arrival.collected.then(() => arrival.spool.release());
}

/** Keeps an answer with its payment. A later one replaces it only by delivering the goods where it did not. */
export async function keepResponse<Same extends Payment>(
  { engine, tx }: Work,
  payment: Same,
  collected: Collected | undefined,
): Promise<Same> {
  const kept = payment.details.response;
  if (!collected || (kept && (isDelivered(kept) || !isDelivered(collected.response)))) return payment;
  await allDone(collected.bodies.map((body) => engine.bodies.record(tx, body)));
  return withDetails(payment, { response: collected.response });
}
