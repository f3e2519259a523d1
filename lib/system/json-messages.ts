import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { createParser, type EventSourceMessage } from "eventsource-parser";
import { jsonOrUndefined } from "@/lib/core/json";
import { type Chunks, decoded, firstBytes, limited, rewindable } from "./streams";

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/** A JSON document, or a stream of events that each hold one. */
interface Messages {
  /** By lower-case name. */
  headers: Record<string, string | undefined>;
  body: Chunks;
}

const isEventStream = ({ headers }: Messages): boolean => /^text\/event-stream/i.test(headers["content-type"] ?? "");

/** Changes a JSON object. Its numbers keep their digits, which parsing would round past 2^53. */
export function editJson(text: string, edit: (value: Record<string, unknown>) => unknown): string {
  const mark = randomUUID();
  const marked = text.replace(STRING_OR_NUMBER, (token) => (token.startsWith('"') ? token : `"${mark}${token}"`));
  return JSON.stringify(edit(JSON.parse(marked))).replace(new RegExp(`"${mark}([^"]*)"`, "g"), "$1");
}

async function* eventsIn(chunks: Chunks): AsyncGenerator<EventSourceMessage> {
  const events: EventSourceMessage[] = [];
  const parser = createParser({ onEvent: (event) => events.push(event) });
  const decoder = new TextDecoder();
  for await (const chunk of chunks) {
    parser.feed(decoder.decode(chunk, { stream: true }));
    yield* events.splice(0);
  }
}

async function* textsIn(messages: Messages, maxBytes: number): AsyncGenerator<string> {
  const plain = decoded(messages.body, messages.headers["content-encoding"]);
  if (!isEventStream(messages)) return yield (await firstBytes(plain, maxBytes)).bytes.toString();
  for await (const { data } of eventsIn(limited(plain, maxBytes, () => new RangeError("past the limit")))) yield data;
}

export interface Search<Found> {
  maxBytes: number;
  /** How long to hold a stream back after its first message. Without it, for as long as it takes. */
  patienceMs?: number;
  /** Undefined reads on, and "none" gives up. */
  judge(message: unknown): Found | "none" | undefined;
}

/** Looks through a body's first messages, and gives the whole body back unread. */
export async function findMessage<Found>(
  messages: Messages,
  { maxBytes, patienceMs, judge }: Search<Found>,
): Promise<{ found?: Found; body: Chunks }> {
  if (!isEventStream(messages) && !/json/i.test(messages.headers["content-type"] ?? "")) return { body: messages.body };
  const { start, whole } = rewindable(messages.body);
  const texts = textsIn({ ...messages, body: start }, maxBytes);
  const timeUp: Promise<undefined>[] = [];
  for (;;) {
    // A fault waits for whoever reads on.
    const step = await Promise.race([texts.next().catch(() => undefined), ...timeUp]);
    const message = step && !step.done ? jsonOrUndefined(step.value) : undefined;
    const found = !step || step.done ? "none" : message === undefined ? undefined : judge(message);
    if (found !== undefined) {
      void texts.return(undefined).catch(() => undefined);
      return { found: found === "none" ? undefined : found, body: whole() };
    }
    if (patienceMs !== undefined && message !== undefined) timeUp[0] ??= sleep(patienceMs, undefined, { ref: false });
  }
}

/** Rewrites each message. The result has no `Content-Encoding`, and throws where a document passes `maxBytes`. */
export async function* editMessages(
  messages: Messages,
  maxBytes: number,
  edit: (text: string) => string,
): AsyncGenerator<Uint8Array> {
  const excess = (): Error => new RangeError("The answer is too long to be given again");
  const plain = limited(decoded(messages.body, messages.headers["content-encoding"]), maxBytes, excess);
  if (isEventStream(messages)) {
    for await (const { event = "message", data } of eventsIn(plain))
      yield Buffer.from(`event: ${event}\ndata: ${edit(data).replaceAll("\n", "\ndata: ")}\n\n`);
    return;
  }
  const chunks = [];
  for await (const chunk of plain) chunks.push(chunk);
  yield Buffer.from(edit(Buffer.concat(chunks).toString()));
}
