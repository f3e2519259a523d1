import type { z } from "zod";
import type { intentRequestSchema } from "@/lib/ladder/intent";
import type { Receipt, Status } from "@/lib/payments/receipts/schema";
import { type Connection, overNetwork, withRetries } from "./connection";
import { TripwireApiError } from "./errors";
import { DEFAULT_WAIT_SECONDS } from "./gateway";

export type PaymentIntent = z.input<typeof intentRequestSchema>;

export interface WaitOptions {
  /** How long to wait for a decision. When it is up, the receipt comes back still pending. */
  waitSeconds?: number;
  /** Stops the waiting, not the payment: `cancel` does that. */
  signal?: AbortSignal;
}

/** Short enough for a proxy's idle limit. */
export const LONGEST_POLL_SECONDS = 25;
const DECIDED: Status[] = ["approved", "blocked", "payment_unknown"];

export const isDecided = ({ status }: Receipt): boolean => DECIDED.includes(status);

export const receiptPath = (id: string): string => `/api/receipts/${encodeURIComponent(id)}`;

/** Gives the `wait` of each poll, and 0 once the time is up. */
function countdown(waitSeconds: number): () => number {
  const endsAt = performance.now() + waitSeconds * 1000;
  return () => Math.max(0, Math.min(LONGEST_POLL_SECONDS, Math.round((endsAt - performance.now()) / 1000)));
}

async function follow(server: Connection, first: Receipt, wait: () => number, signal?: AbortSignal): Promise<Receipt> {
  let receipt = first;
  while (!isDecided(receipt) && wait() > 0) {
    receipt = await withRetries(signal, () => server.json(`${receiptPath(first.id)}?wait=${wait()}`, { signal }));
  }
  return receipt;
}

export async function readReceipt(server: Connection, id: string, options: WaitOptions = {}): Promise<Receipt> {
  const { waitSeconds = 0, signal } = options;
  const wait = countdown(waitSeconds);
  return follow(server, await withRetries(signal, () => server.json(receiptPath(id), { signal })), wait, signal);
}

export async function pay(server: Connection, intent: PaymentIntent, options: WaitOptions = {}): Promise<Receipt> {
  const { waitSeconds = DEFAULT_WAIT_SECONDS, signal } = options;
  const wait = countdown(waitSeconds);
  // Minted before the first attempt, so that a reply lost on the way can be asked for again.
  const requestKey = intent.requestKey ?? crypto.randomUUID();
  try {
    const { id, result } = await withRetries(signal, () =>
      server.json<{ id: string; result?: Receipt }>(`/api/intents?wait=${wait()}`, {
        body: { ...intent, requestKey },
        signal,
      }),
    );
    return await follow(server, result ?? (await readReceipt(server, id, { signal })), wait, signal);
  } catch (error) {
    if (error instanceof TripwireApiError) error.requestKey = requestKey;
    throw error;
  }
}

export function download(server: Connection, id: string, signal?: AbortSignal): Promise<ArrayBuffer> {
  const read = async (): Promise<ArrayBuffer> =>
    (await server.send(`${receiptPath(id)}/response`, { signal })).arrayBuffer();
  return withRetries(signal, () => overNetwork(server.url, signal, read));
}
