import { SECOND } from "@/lib/core/time";
import { parseInput, strictObject } from "@/lib/core/validation";
import { stillAdmitted } from "@/lib/http/guards/still-admitted";
import { eventStream } from "@/lib/http/reply";
import { route } from "@/lib/http/route";
import type { Principal } from "@/lib/identity/principal";
import { sameAgent } from "@/lib/ladder/agent-id";
import { readHead } from "@/lib/ledger/ledger";
import type { FeedBatch } from "@/lib/payments/receipts/feed";
import type { Audience } from "@/lib/payments/receipts/receipt";
import { fullReceipt } from "@/lib/payments/receipts/responses";
import type { Runtime } from "@/lib/runtime/runtime";
import { perObject } from "@/lib/core/memoize";
import { z } from "zod";
import { onlyAgent } from "./callers";

const KEEP_ALIVE_MS = 15 * SECOND;
const CHANGE_EVERY_MS = SECOND;

const lastEventIdSchema = z
  .string()
  .regex(/^\d{1,15}$/, "must be the id of an earlier event")
  .transform(Number);
const encoder = new TextEncoder();
const rendered = perObject((_: FeedBatch) => new Map<string, Promise<Uint8Array>>());

const frame = (id: number, data: unknown): string => `id: ${id}\ndata: ${JSON.stringify(data)}\n\n`;

/** Streams that show the same thing share one rendering of a batch. */
function render(runtime: Runtime, batch: FeedBatch, audience: Audience, agentId?: string): Promise<Uint8Array> {
  const views = rendered(batch);
  const view = `${audience} ${agentId}`;
  const frames = async (): Promise<Uint8Array> => {
    let text = "";
    for (const item of batch.items) {
      if (item.type === "reset") text += frame(item.seq, { type: "reset" });
      else if (agentId === undefined || sameAgent(item.payment.agentId, agentId))
        text += frame(item.seq, { type: "receipt", receipt: await fullReceipt(runtime, item.payment, audience) });
    }
    return encoder.encode(runtime.hideSecrets(text));
  };
  const bytes = views.get(view) ?? frames();
  views.set(view, bytes);
  return bytes;
}

/** Yields only when the client has read the last chunk, so one that never reads costs nothing. */
async function* stream(
  context: { request: Request; runtime: Runtime; caller: Principal; query: { view?: "changes" } },
  from: number,
  gone: AbortSignal,
): AsyncGenerator<Uint8Array> {
  const { runtime, caller, query } = context;
  const agentId = onlyAgent(caller);
  const changesOnly = query.view === "changes" && agentId === undefined;
  const isOver = (): boolean => gone.aborted || runtime.closing.aborted;
  let cursor = from;
  let sentAt = -Infinity;
  yield encoder.encode(`retry: 1000\nid: ${cursor}\n\n`);

  for (let head = cursor, checkedAt = performance.now(); !isOver();) {
    if (cursor >= head || changesOnly) head = await runtime.feed.nextHead();
    const now = performance.now();
    const hasNews = head > cursor && !(changesOnly && now - sentAt < CHANGE_EVERY_MS);
    if (!hasNews && now - checkedAt < KEEP_ALIVE_MS) continue;
    if (hasNews && changesOnly) await runtime.feed.turnToRedraw(isOver);
    const batch = hasNews && !changesOnly ? await runtime.feed.after(cursor) : undefined;
    if (!(await stillAdmitted(context))) return;
    checkedAt = now;
    if (!hasNews) {
      yield encoder.encode(": still here\n\n");
      continue;
    }
    [cursor, sentAt] = [batch?.lastSeq ?? head, performance.now()];
    yield batch ? render(runtime, batch, caller.role, agentId) : encoder.encode(frame(cursor, { type: "change" }));
  }
}

export const events = route("GET /api/events", {
  summary: "Server-sent events: each changed receipt, resumable by Last-Event-ID.",
  access: "agent",
  query: strictObject({
    view: z.literal("changes").optional().describe("For dashboards: only a `change` event, at most one a second."),
  }),
  async handle(context) {
    const lastSeen = context.request.headers.get("last-event-id");
    const { seq } = await readHead(context.runtime.db.read);
    const from = lastSeen ? Math.min(seq, parseInput(lastEventIdSchema, lastSeen, "The Last-Event-ID header")) : seq;
    const gone = new AbortController();
    const chunks = stream(context, from, gone.signal);
    const body = new ReadableStream<Uint8Array>({
      async pull(controller) {
        // A database fault ends the stream, and the client resumes from its last id.
        const { done, value } = await chunks.next().catch(() => ({ done: true as const, value: undefined }));
        if (gone.signal.aborted) return;
        if (done) controller.close();
        else controller.enqueue(value);
      },
      cancel: () => gone.abort(),
    });
    return eventStream(body);
  },
});
