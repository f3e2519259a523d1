import { setTimeout as sleep } from "node:timers/promises";
import type { Receipt } from "@/lib/payments/receipts/schema";
import type { Server } from "./server";

export async function allReceipts(server: Server, query = "") {
  const receipts: Receipt[] = [];
  for (let cursor: string | null = ""; cursor !== null;) {
    const { body } = await server.call("GET", `/api/receipts?limit=200&cursor=${cursor}&${query}`);
    receipts.push(...body.receipts);
    cursor = body.nextCursor;
  }
  return receipts;
}

/** Waits until no payment is in a check or on its way to the rail. One that shares a review is waiting for the owner. */
export async function untilQuiet(server: Server) {
  for (;;) {
    const moving = [
      ...(await allReceipts(server, "status=pending_network")),
      ...(await allReceipts(server, "status=paying")),
    ];
    if (moving.every(({ sharesReviewOf }) => sharesReviewOf)) return;
    await sleep(200);
  }
}

/** Reads server-sent events one at a time. */
export async function openEvents(server: Server, headers: Record<string, string>, query = "") {
  const response = await fetch(`${server.url}/api/events${query}`, { headers });
  const reader = response.body!.pipeThrough(new TextDecoderStream()).getReader();
  let buffered = "";
  async function next() {
    for (;;) {
      const match = /id: (\d+)\ndata: (.*)\n\n/.exec(buffered);
      if (match) {
        buffered = buffered.slice(match.index + match[0].length);
        return { id: match[1]!, ...JSON.parse(match[2]!) };
      }
      const { done, value } = await reader.read();
      if (done) return undefined;
      buffered += value;
    }
  }
  return { next, close: () => reader.cancel() };
}
