import { inflateSync } from "node:zlib";
import OpenAI from "openai";
import { expect, test } from "vitest";
import { testRuntime } from "@/e2e/support/runtime";
import { answerGateway } from "@/lib/http/gateway-route";

const BASE = "http://localhost/api/pay";

async function demo() {
  const world = await testRuntime();
  const send = (input: RequestInfo | URL, init?: RequestInit) => answerGateway(new Request(input, init), world.runtime);
  return { ...world, send };
}

test("a search is quoted, signed for and delivered, with no key, and its receipt says that it is a mock", async () => {
  const { send, receipt, settle } = await demo();
  const response = await send(`${BASE}/search.demo.example/search?q=tides`);
  expect(await response.json()).toMatchObject({ mock: true, query: "tides", results: { length: 2 } });
  await settle();
  expect(await receipt(response.headers.get("tripwire-receipt")!)).toMatchObject({
    intent: { agentId: "demo-agent", purpose: "GET /search: One web search" },
    payment: { executed: true, amountUsd: 0.01, mode: "mock" },
  });
});

test("the OpenAI SDK streams a chat", async () => {
  const { send } = await demo();
  const openai = new OpenAI({ baseURL: `${BASE}/chat.demo.example/v1`, apiKey: "any", fetch: send });
  const stream = openai.chat.completions.stream({ model: "mock", messages: [{ role: "user", content: "Hello" }] });
  expect(await stream.finalContent()).toMatch(/^This is a mock model. It was sent 1 message/);
});

test("an image is a PNG", async () => {
  const png = Buffer.from(
    await (await (await demo()).send(`${BASE}/images.demo.example/image?prompt=sea`)).arrayBuffer(),
  );
  const pixels = inflateSync(png.subarray(png.indexOf("IDAT") + 4));
  expect([png.toString("latin1", 1, 4), pixels.length]).toEqual(["PNG", 256 * (1 + 3 * 256)]);
});

test("a job is paid once, and polled for free", async () => {
  const { send, clock } = await demo();
  const started = await send(`${BASE}/jobs.demo.example/jobs`, { method: "POST" });
  const poll = () => send(new URL(started.headers.get("location")!, BASE));
  expect([started.headers.get("tripwire-paid-usd"), (await poll()).status]).toEqual(["0.10", 202]);
  clock.advance(5000);
  const done = await poll();
  expect([done.headers.has("tripwire-receipt"), await done.json()]).toMatchObject([false, { status: "done" }]);
});

test("an intent to a mock merchant takes the same road", async () => {
  const { pay } = await demo();
  const fields = { payee: "demo.example", url: "https://search.demo.example/search?q=a" };
  expect(await pay({ ...fields, amountUsd: 0.5 })).toMatchObject({
    payment: { amountUsd: 0.01 },
    response: { status: 200 },
  });
  expect(await pay({ ...fields, amountUsd: 0.001 })).toMatchObject({ code: "price_above_amount" });
});

test("a mock merchant sells nothing for a signature that does not hold", async () => {
  const { runtime } = await demo();
  const authorization = {
    from: `0x${"1".repeat(40)}`,
    validAfter: "0",
    validBefore: "1",
    nonce: `0x${"2".repeat(64)}`,
  };
  const forged = btoa(JSON.stringify({ payload: { signature: `0x${"3".repeat(128)}1b`, authorization } }));
  const request = {
    url: "https://search.demo.example/search",
    method: "GET",
    headers: { "payment-signature": forged },
  };
  expect(await runtime.ports.merchants!.call(request)).toMatchObject({ response: { status: 402 } });
});
