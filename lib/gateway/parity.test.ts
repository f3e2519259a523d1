import { createHash } from "node:crypto";
import { ExactEvmScheme } from "@x402/evm/exact/client";
import { wrapFetchWithPayment, x402Client } from "@x402/fetch";
import { Agent } from "undici";
import { generatePrivateKey, privateKeyToAccount } from "viem/accounts";
import { afterAll, beforeEach, expect, test } from "vitest";
import { startChain } from "@/e2e/fakes/merchant/chain";
import { startEmporium } from "@/e2e/fakes/merchant/emporium";
import { AGENT_KEY, testGateway } from "@/e2e/support/gateway";

const chain = await startChain();
const shop = await startEmporium(chain);
const dispatcher = new Agent({ connect: { ca: shop.access.ca } });
beforeEach(() => chain.reset());
afterAll(() => Promise.all([chain.close(), shop.close(), dispatcher.destroy()]));

const wallet = new x402Client().register("eip155:8453", new ExactEvmScheme(privateKeyToAccount(generatePrivateKey())));
const unguarded = wrapFetchWithPayment((input, init) => fetch(input, { ...init, dispatcher } as RequestInit), wallet);

type Send = (path: string, init?: RequestInit) => Promise<Response>;

/** About the connection, the moment or the one payment, or added by Tripwire. `Location` is compared by following it. */
const DIFFERS =
  /^(connection|keep-alive|date|location|tripwire-.*|content-security-policy|x-content-type-options|cdn-cache-control|x-accel-.*)$/;

async function seen(response: Response) {
  const hash = createHash("sha256");
  let bytes = 0;
  for await (const chunk of response.body ?? []) bytes += (hash.update(chunk), chunk.length);
  const headers = [...response.headers].filter(([name]) => !DIFFERS.test(name));
  const shown = headers.map(([name, value]) => [
    name,
    name === "payment-response" ? JSON.parse(atob(value)).success : value,
  ]);
  return { status: response.status, headers: Object.fromEntries(shown), bytes, sha256: hash.digest("hex") };
}

const post = (body: BodyInit, type?: string): RequestInit => ({
  method: "POST",
  body,
  headers: { "x-trace": "7", ...(type && { "content-type": type }) },
});
const chat = JSON.stringify({
  model: "m",
  messages: [{ role: "user", content: "Höhe der Gezeiten? ".repeat(16_000) }],
});

function form() {
  const body = new FormData();
  body.set("model", "m");
  body.set("file", new Blob([Buffer.alloc(100_000, "ff00", "hex")]), "talk.wav");
  return body;
}

async function followed(send: Send, path: string) {
  const started = await send(path, { method: "POST", redirect: "manual" });
  const next = new URL(started.headers.get("location")!, started.url).pathname;
  return [await seen(started), await seen(await send(next.replace(/^\/api\/pay\/[^/]+/, "")))];
}

/** The merchant sends its last event only once the first has arrived here. */
async function streamed(send: Send) {
  const response = await send("/upfront/stream");
  const reader = response.body!.getReader();
  const first = Buffer.from((await reader.read()).value!).toString();
  shop.streams.shift()!();
  reader.releaseLock();
  return [first, await seen(response)];
}

const once = (path: string, init?: () => RequestInit) => async (send: Send) => seen(await send(path, init?.()));

test.each<[string, (send: Send) => Promise<unknown>, number, unknown]>([
  ["a 300 KB chat", once("/paid/echo", () => post(chat, "application/json")), 1, { status: 200 }],
  ["multipart", once("/paid/echo", () => post(form())), 1, { status: 200 }],
  ["a form", once("/paid/echo", () => post(new URLSearchParams({ q: "a b&c" }))), 1, { status: 200 }],
  ["an odd path", once("/paid/echo/a%2Fb//c/?q=%20+&q=2", () => ({ method: "DELETE" })), 1, { status: 200 }],
  ["a HEAD", once("/paid/echo", () => ({ method: "HEAD" })), 1, { status: 200, bytes: 0 }],
  ["a 50 MB upload", once("/paid/echo", () => post(Buffer.alloc(50 * 2 ** 20, "00ff", "hex"))), 1, { status: 200 }],
  ["a 200 MB download", once("/paid/download/200"), 1, { bytes: 200 * 2 ** 20 }],
  ["gzip", once("/paid/gzip"), 1, { headers: { "content-encoding": "gzip" }, bytes: 45_000 }],
  ["a stream", streamed, 1, ["data: first\n\n", { bytes: 12 }]],
  ["a 202 and its job", (send) => followed(send, "/paid/accepted"), 1, [{ status: 202 }, { status: 200 }]],
  ["a 303 and its job", (send) => followed(send, "/paid/see-other"), 1, [{ status: 303 }, { status: 200 }]],
  ["a 302 to a paid address", once("/moved/302"), 1, { status: 200 }],
  ["a 307 to a paid address", once("/moved/307", () => post("kept")), 1, { status: 200 }],
  ["a free 200", once("/free/200"), 0, { status: 200 }],
  ["a free 429", once("/free/429"), 0, { status: 429 }],
  ["a free 500", once("/free/500"), 0, { status: 500 }],
])(
  "%s is the same through the gateway as through @x402/fetch",
  { timeout: 180_000 },
  async (_name, run, charges, expected) => {
    const direct = await run((path, init) => unguarded(shop.origin + path, init));
    expect([direct, chain.transfers.length]).toMatchObject([expected, charges]);
    const { call } = await testGateway({ access: shop.access });
    expect(await run((path, init) => call(shop.origin + path, init))).toEqual(direct);
    expect(chain.transfers).toHaveLength(2 * charges);
  },
);

test("a job that outlasts the limit on silence is delivered, since its offer asked for the time", async () => {
  const direct = await seen(await unguarded(`${shop.origin}/paid/slow/1`));
  const { call } = await testGateway({ access: { ...shop.access, silenceMs: 3000 } });
  expect(await seen(await call(`${shop.origin}/paid/slow/4000`))).toEqual(direct);
});

test("quotes and payments share one kept-alive connection", async () => {
  const { via } = await testGateway({ access: shop.access });
  shop.sockets.clear();
  for (let sale = 0; sale < 3; sale++)
    await seen(await fetch(via(`${shop.origin}/paid/echo`), { headers: { "x-api-key": AGENT_KEY } }));
  expect([shop.sockets.size, chain.transfers.length]).toEqual([1, 3]);
});
