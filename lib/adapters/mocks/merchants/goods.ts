import { createHash } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { crc32, deflateSync } from "node:zlib";
import { z } from "zod";
import { type Clock, SECOND } from "@/lib/core/time";
import type { MerchantResponse } from "@/lib/payments/merchants";

const WORD_EVERY_MS = 40;
const JOB_TAKES_MS = 5 * SECOND;

export interface Order {
  url: URL;
  /** The request's body, if it was JSON. */
  json: unknown;
  clock: Clock;
}

export interface Good {
  /** Method, host and path. */
  route: RegExp;
  /** Absent for what is free. */
  offer?: { priceUsd: number; description: string };
  answer(order: Order): MerchantResponse;
}

export function jsonAnswer(status: number, value: object, headers: Record<string, string> = {}): MerchantResponse {
  const body = [Buffer.from(`${JSON.stringify({ mock: true, ...value }, null, 2)}\n`)];
  return { status, headers: { "content-type": "application/json", ...headers }, body };
}

function search({ url }: Order): MerchantResponse {
  const query = url.searchParams.get("q") ?? "";
  const results = ["An introduction to", "The latest on"].map((lead, place) => ({
    title: `${lead} ${query || "anything"}`,
    url: `https://library.example/${encodeURIComponent(query)}/${place + 1}`,
  }));
  return jsonAnswer(200, { query, results });
}

const chatSchema = z.object({ stream: z.boolean().nullish(), messages: z.array(z.unknown()).min(1) });

/** In the form of OpenAI's chat completions, so that its SDK reads it. */
function chat({ json, clock }: Order): MerchantResponse {
  const asked = chatSchema.safeParse(json).data;
  if (!asked) return jsonAnswer(400, { error: { message: "Send JSON with a list of messages." } });
  const content = `This is a mock model. It was sent ${asked.messages.length} message(s), and Tripwire paid for the call.`;
  const head = { id: "chatcmpl-mock", model: "mock", created: Math.floor(clock.now() / SECOND) };
  if (!asked.stream) {
    const choices = [{ index: 0, message: { role: "assistant", content }, finish_reason: "stop" }];
    return jsonAnswer(200, { ...head, object: "chat.completion", choices });
  }
  const event = (delta: object, reason: string | null = null): Buffer => {
    const choices = [{ index: 0, delta, finish_reason: reason }];
    return Buffer.from(`data: ${JSON.stringify({ ...head, object: "chat.completion.chunk", choices })}\n\n`);
  };
  async function* events(): AsyncGenerator<Buffer> {
    yield event({ role: "assistant" });
    for (const word of content.split(/(?= )/)) yield await sleep(WORD_EVERY_MS, event({ content: word }));
    yield Buffer.concat([event({}, "stop"), Buffer.from("data: [DONE]\n\n")]);
  }
  return { status: 200, headers: { "content-type": "text/event-stream" }, body: events() };
}

function png(size: number, colourAt: (x: number, y: number) => Buffer): Buffer {
  const word = (value: number): Buffer => Buffer.from(value.toString(16).padStart(8, "0"), "hex");
  const chunk = (type: string, ...data: Buffer[]): Buffer => {
    const typed = Buffer.concat([Buffer.from(type), ...data]);
    return Buffer.concat([word(typed.length - type.length), typed, word(crc32(typed))]);
  };
  const places = [...Array(size).keys()];
  const rows = places.map((y) => Buffer.concat([Buffer.of(0), ...places.map((x) => colourAt(x, y))]));
  return Buffer.concat([
    Buffer.from("\x89PNG\r\n\x1a\n", "latin1"),
    chunk("IHDR", word(size), word(size), Buffer.of(8, 2, 0, 0, 0)),
    chunk("IDAT", deflateSync(Buffer.concat(rows))),
    chunk("IEND"),
  ]);
}

/** A pattern drawn from the prompt's hash. */
function image({ url }: Order): MerchantResponse {
  const seed = createHash("sha256")
    .update(url.searchParams.get("prompt") ?? "")
    .digest();
  const body = [png(256, (x, y) => seed.subarray((((x >> 5) ^ (y >> 5)) & 7) * 3).subarray(0, 3))];
  return { status: 200, headers: { "content-type": "image/png" }, body };
}

/** A job's id is the time at which it is done, so the merchant keeps nothing. */
function startJob({ clock }: Order): MerchantResponse {
  const id = clock.now() + JOB_TAKES_MS;
  return jsonAnswer(202, { status: "running" }, { location: `/jobs/${id}`, "retry-after": `${JOB_TAKES_MS / SECOND}` });
}

function readJob({ url, clock }: Order): MerchantResponse {
  if (clock.now() < Number(url.pathname.split("/").at(-1)))
    return jsonAnswer(202, { status: "running" }, { "retry-after": "1" });
  return jsonAnswer(200, { status: "done", transcript: "This is a mock transcript." });
}

export const GOODS: Good[] = [
  {
    route: /^GET search\.demo\.example\/search$/,
    offer: { priceUsd: 0.01, description: "One web search" },
    answer: search,
  },
  {
    route: /^POST chat\.demo\.example\/v1\/chat\/completions$/,
    offer: { priceUsd: 0.002, description: "One chat completion" },
    answer: chat,
  },
  { route: /^GET images\.demo\.example\/image$/, offer: { priceUsd: 0.04, description: "One image" }, answer: image },
  {
    route: /^POST jobs\.demo\.example\/jobs$/,
    offer: { priceUsd: 0.1, description: "One transcription job" },
    answer: startJob,
  },
  { route: /^GET jobs\.demo\.example\/jobs\/\d+$/, answer: readJob },
];

export const CATALOGUE = [
  "GET search.demo.example/search?q=…",
  "POST chat.demo.example/v1/chat/completions",
  "GET images.demo.example/image?prompt=…",
  "POST jobs.demo.example/jobs",
];
