import { randomUUID } from "node:crypto";
import Anthropic from "@anthropic-ai/sdk";
import type { Response } from "express";
import OpenAI from "openai";
import { describe, expect, test } from "vitest";
import { AGENT_KEY, startMarket, TASK } from "@/e2e/support/market";

const market = await startMarket();
const { client, shop, server, charges } = market;

/** Enough of a completion for both SDKs. */
const COMPLETION = { choices: [{ message: { content: "low" } }], content: [{ type: "text", text: "low" }] };

type Model = (response: Response) => unknown;
let model: Model;
shop.goods.post(["/v1/chat/completions", "/v1/messages"], (request, response) => {
  request.resume().on("end", () => model(response));
});

interface SdkOptions {
  baseURL: string;
  apiKey: string;
  fetch: typeof fetch;
  timeout?: number;
  defaultHeaders?: Record<string, string>;
}

const SDKS = {
  async OpenAI(options: SdkOptions, content: string) {
    const { completions } = new OpenAI({ ...options, baseURL: `${options.baseURL}/v1` }).chat;
    const { choices } = await completions.create({ model: "tides", messages: [{ role: "user", content }] });
    return choices[0]?.message.content;
  },
  async Anthropic(options: SdkOptions, content: string) {
    const { messages } = new Anthropic({ ...options, authToken: null });
    const [block] = (await messages.create({ model: "tides", max_tokens: 10, messages: [{ role: "user", content }] }))
      .content;
    return block?.type === "text" ? block.text : undefined;
  },
};

const WAYS_IN: Record<string, (address: string, waitSeconds: number) => SdkOptions> = {
  "its base URL": (address, waitSeconds) => ({
    baseURL: address.replace("https://", `${server.url}/api/pay/`),
    apiKey: AGENT_KEY,
    defaultHeaders: { "Tripwire-Wait": String(waitSeconds) },
    fetch,
  }),
  "client.fetch": (baseURL, waitSeconds) => ({ baseURL, apiKey: "none", fetch: client.fetch({ waitSeconds }) }),
  wrapFetch: (baseURL, waitSeconds) => ({
    baseURL,
    apiKey: "none",
    fetch: client.wrapFetch({ agentTask: TASK, maxUsd: 0.1, waitSeconds }),
  }),
};

const CASES = Object.entries(SDKS).flatMap(([sdk, complete]) =>
  Object.entries(WAYS_IN).map(([way, optionsFor]) => ({ sdk, way, complete, optionsFor })),
);

describe.each(CASES)("the $sdk SDK, with its default retries, through $way", ({ way, complete, optionsFor }) => {
  /** One prompt, to be asked any number of times. `tries` counts what the SDK sent. */
  function prompt(answer: Model, { shelf = "paid", waitSeconds = 60, timeout = 60_000 } = {}) {
    model = answer;
    const options = optionsFor(`${shop.origin}/${shelf}`, waitSeconds);
    const content = `When is low tide at berth ${randomUUID()}?`;
    const call = {
      tries: 0,
      ask: () => complete({ ...options, timeout, fetch: (...sent) => (call.tries++, options.fetch(...sent)) }, content),
    };
    return call;
  }
  const answering: Model = (response) => response.json(COMPLETION);

  test("pays twice for two good calls", async () => {
    const { ask } = prompt(answering);
    expect([await ask(), await ask(), charges()]).toEqual(["low", "low", 2]);
  });

  test("pays once for a 500", async () => {
    const call = prompt((response) => response.status(500).json({ error: { message: "out of tides" } }));
    await expect(call.ask()).rejects.toMatchObject({ status: 500 });
    expect([call.tries, charges()]).toEqual([3, 1]);
  });

  test.each<[string, Model]>([
    ["in its body", (response) => response.type("json").write('{"choices":', () => response.destroy())],
    ["before its head", (response) => response.destroy()],
  ])("pays once for an answer that is cut %s, even if it is asked for again", async (_, cut) => {
    const { ask } = prompt(cut);
    await expect(ask()).rejects.toThrow();
    await expect(ask()).rejects.toThrow();
    expect(charges()).toBe(1);
  });

  test("pays once for an answer that outlasts its timeout, and a retry collects it", async () => {
    const held: Response[] = [];
    const call = prompt((response) => held.push(response), { timeout: 3000 });
    const asked = call.ask();
    await expect.poll(() => held.length > 0 && call.tries > 1).toBe(true);
    held.forEach(answering);
    expect([await asked, held.length, charges()]).toEqual(["low", 1, 1]);
  });

  test("asks the owner once, and the same call collects after the approval", async () => {
    const call = prompt(answering, { shelf: "dear", waitSeconds: 0 });
    const refused = way === "wrapFetch" ? { cause: { kind: "pending" } } : { status: 402 };
    await expect(call.ask()).rejects.toMatchObject(refused);
    await expect.poll(market.waiting).toHaveLength(1);
    const [{ id }] = (await market.waiting()) as [{ id: string }];
    expect([call.tries, charges()]).toEqual([way === "wrapFetch" ? 3 : 1, 0]);

    await market.answer(id, "approved");
    await client.receipt(id, { waitSeconds: 60 });
    expect([await call.ask(), await market.waiting(), charges()]).toEqual(["low", [], 1]);
  });

  test("does not ask again when the owner declines", async () => {
    const asked = prompt(answering, { shelf: "dear" })
      .ask()
      .catch((error) => error);
    await expect.poll(market.waiting).toHaveLength(1);
    await market.answer((await market.waiting())[0]!.id, "declined");
    expect(await asked).toMatchObject(way === "wrapFetch" ? { cause: { kind: "blocked" } } : { status: 402 });
    expect([await market.waiting(), charges()]).toEqual([[], 0]);
  });

  test("asks the owner once when its timeout ends a wait", async () => {
    const call = prompt(answering, { shelf: "dear", timeout: 3000 });
    const asked = call.ask();
    await expect.poll(async () => call.tries > 1 && (await market.waiting()).length).toBe(1);
    await market.answer((await market.waiting())[0]!.id, "approved");
    expect([await asked, await market.waiting(), charges()]).toEqual(["low", [], 1]);
  });
});
