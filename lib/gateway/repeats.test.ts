import type { ServerResponse } from "node:http";
import { connect } from "node:net";
import { afterAll, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { startChain } from "@/e2e/fakes/merchant/chain";
import { settle } from "@/e2e/fakes/merchant/facilitator";
import { offer, v2Quote } from "@/e2e/fakes/merchant/quotes";
import { type Move, type Reply, serveHttps, startMerchant } from "@/e2e/fakes/merchant/server";
import { AGENT_KEY, testGateway, type TestGatewayOptions } from "@/e2e/support/gateway";
import { gate } from "@/e2e/support/ports";
import { HOUR, MINUTE } from "@/lib/core/time";
import { openCalls } from "@/lib/db/schema/payments";
import type { Runtime } from "@/lib/runtime/runtime";

const chain = await startChain();
const merchant = await startMerchant();
beforeEach(() => chain.reset());
afterAll(() => Promise.all([chain.close(), merchant.close()]));

const gateway = (options: Partial<TestGatewayOptions> = {}) => testGateway({ access: merchant.access, ...options });
const ASKS_OWNER = { policy: { ownerMinUsd: 0.01 } };
const NO_WAIT = { headers: { "tripwire-wait": "0" } };
const cent = offer(0.01);

/** Settles each payment, and numbers its answers. */
function sells(
  reply: (sale: number) => Partial<Reply> | Promise<Partial<Reply>> = () => ({}),
  own: Reply["headers"] = {},
) {
  let sales = 0;
  return merchant.route(async ({ payment }) => {
    if (!payment) return v2Quote([cent]);
    const { headers } = await settle(chain, payment, cent);
    const sale = ++sales;
    return { status: 200, headers: { ...headers, ...own }, body: `sale ${sale}`, ...(await reply(sale)) };
  });
}

const textOf = async (response: Promise<Response>) => (await response).text();
const idOf = (response: Response) => response.headers.get("tripwire-receipt")!;
const callerHasLeft = ({ db }: Runtime) =>
  vi.waitFor(async () => expect(await db.read.select().from(openCalls)).toMatchObject([{ holder: null }]), 10_000);

describe("the same request is a new purchase", () => {
  test("once a good answer has been handed over whole", async () => {
    const { call } = await gateway();
    const url = sells();
    for (const sale of [1, 2, 3]) expect(await textOf(call(url))).toBe(`sale ${sale}`);
  });

  test("while its first caller is still connected", async () => {
    const { call } = await gateway();
    const second = gate();
    const url = sells(async (sale) => (sale === 1 ? await second.opened : second.open(), {}));
    expect((await Promise.all([textOf(call(url)), textOf(call(url))])).sort()).toEqual(["sale 1", "sale 2"]);
  });

  test("once a stream's last event has been read, even if its caller hangs up before the stream ends", async () => {
    const { call, runtime } = await gateway();
    const streams: ServerResponse[] = [];
    const shop = await serveHttps(async ({ headers }, response) => {
      const payment = headers["payment-signature"]?.toString();
      if (!payment) return void response.writeHead(402, v2Quote([cent]).headers).end();
      response.writeHead(200, { ...(await settle(chain, payment, cent)).headers, "content-type": "text/event-stream" });
      response.write(`data: sale ${streams.push(response)}\n\n`);
    });
    onTestFinished(shop.close);
    const closing = vi.spyOn(runtime.calls, "close");
    for (const sale of [1, 2]) {
      const events = (await call(shop.origin)).body!.getReader();
      expect(Buffer.from((await events.read()).value!).toString()).toBe(`data: sale ${sale}\n\n`);
      await events.cancel();
      await expect.poll(() => closing.mock.calls, { interval: 5 }).toHaveLength(sale);
      streams.at(-1)?.end();
    }
  });

  test("after a refusal by the rules, which may have changed", async () => {
    const { call } = await gateway();
    const url = sells();
    expect((await call(url, { headers: { "tripwire-max-usd": "0.001" } })).status).toBe(402);
    expect(await textOf(call(url))).toBe("sale 1");
  });
});

describe("the same request joins the first payment", () => {
  test("after a failed answer, for two minutes", async () => {
    const { call, clock } = await gateway();
    const url = sells((sale) => (sale === 1 ? { status: 500 } : {}));
    const [first, again] = [await call(url), await call(url)];
    expect([again.status, await again.text(), idOf(again), chain.transfers.length]).toEqual([
      500,
      "sale 1",
      idOf(first),
      1,
    ]);
    clock.advance(2 * MINUTE);
    expect(await textOf(call(url))).toBe("sale 2");
  });

  test("after a cut answer", async () => {
    const { call } = await gateway();
    const url = sells(() => ({ unfinished: "reset" }));
    await expect(textOf(call(url))).rejects.toThrow();
    await expect(textOf(call(url))).rejects.toThrow();
    expect(chain.transfers).toHaveLength(1);
  });

  test.each([
    [HOUR - 1, "sale 1"],
    [HOUR, "sale 2"],
  ])("after its caller left: %i ms later it gets %s", async (laterMs, answer) => {
    const { call, runtime, clock } = await gateway();
    const [leaving, slow] = [new AbortController(), gate()];
    const url = sells(async () => (leaving.abort(), await slow.opened, {}));
    await expect(call(url, { signal: leaving.signal })).rejects.toThrow();
    await callerHasLeft(runtime);
    slow.open();
    await runtime.worker.settled();
    clock.advance(laterMs);
    expect(await textOf(call(url))).toBe(answer);
  });

  test("after its caller gave up on an answer that was already written to its socket", async () => {
    const { call, via, runtime } = await gateway();
    const url = sells((sale) => ({ body: Buffer.alloc(100_000, String(sale)) }), { "content-length": 100_000 });
    const [closing, reopening] = [vi.spyOn(runtime.calls, "close"), vi.spyOn(runtime.calls, "reopen")];
    const { port, pathname } = new URL(via(url));
    const caller = connect(Number(port), "127.0.0.1").pause();
    caller.write(`GET ${pathname} HTTP/1.1\r\nHost: 127.0.0.1\r\nTripwire-Key: ${AGENT_KEY}\r\n\r\n`);
    await expect.poll(() => closing.mock.lastCall?.[2]).toBe("delivered");
    caller.destroy();
    await expect.poll(() => reopening.mock.calls).toHaveLength(1);
    expect([(await textOf(call(url)))[0], (await textOf(call(url)))[0]]).toEqual(["1", "2"]);
  });

  test("while the owner is asked, and collects its answer on another instance after a restart", async () => {
    const first = await gateway(ASKS_OWNER);
    const url = sells();
    const form = () => {
      const body = new FormData();
      body.set("audio", new Blob([Buffer.alloc(200_000, 1)]), "talk.wav");
      return { ...NO_WAIT, method: "POST", body };
    };
    const [asked, again] = [await first.call(url, form()), await first.call(url, form())];
    expect([await again.json(), idOf(again)]).toMatchObject([{ code: "pending_human" }, idOf(asked)]);
    await first.runtime.close();

    const second = await gateway({ ...ASKS_OWNER, folder: first.folder, clock: first.clock });
    await second.answer(idOf(asked), "approved");
    expect([await textOf(second.call(url, form())), chain.transfers.length]).toEqual(["sale 1", 1]);
    const [unpaid, paid] = merchant.requestsTo(url);
    expect(paid?.body).toBe(unpaid?.body);
  });

  test("and hears that the owner declined", async () => {
    const { call, answer } = await gateway(ASKS_OWNER);
    const url = sells();
    await answer(idOf(await call(url, NO_WAIT)), "declined");
    expect(await (await call(url, NO_WAIT)).json()).toMatchObject({ code: "declined" });
  });

  test("when the instance that held its caller has died", async () => {
    const dead = await gateway(ASKS_OWNER);
    const url = sells();
    void dead.call(url).catch(() => undefined);
    const [held] = await vi.waitUntil(async () => {
      const calls = await dead.runtime.db.read.select().from(openCalls);
      return calls.length > 0 && calls;
    }, 10_000);
    vi.spyOn(dead.runtime.calls, "renewLeases").mockResolvedValue();
    const other = await gateway({ ...ASKS_OWNER, folder: dead.folder, clock: dead.clock });
    const repeat = other.call(url, NO_WAIT);
    dead.clock.advance(MINUTE);
    expect(idOf(await repeat)).toBe(held?.paymentId);
  });

  test("when its caller's leaving could not be written", async () => {
    const { call, runtime, clock } = await gateway(ASKS_OWNER);
    const url = sells();
    const close = runtime.calls.close.bind(runtime.calls);
    vi.spyOn(runtime.calls, "close").mockImplementationOnce((...ending) => {
      vi.spyOn(runtime.db, "write").mockRejectedValueOnce(new Error("the disk is full"));
      close(...ending);
    });
    const first = idOf(await call(url, NO_WAIT));
    const join = runtime.calls.join.bind(runtime.calls);
    vi.spyOn(runtime.calls, "join").mockImplementationOnce((...repeat) => {
      // The repeat has found the lease still running before this ends it.
      setImmediate(() => clock.advance(MINUTE));
      return join(...repeat);
    });
    expect(idOf(await call(url, NO_WAIT))).toBe(first);
  });

  test("since no lease is renewed for a caller that has left", async () => {
    const { runtime, clock, submit } = await gateway(ASKS_OWNER);
    const { db, calls } = runtime;
    const { payment } = await submit();
    await db.write((tx) => calls.open(tx, payment.id, "call"));
    const [before] = await db.read.select().from(openCalls);
    clock.advance(1000);
    const renewing = calls.renewLeases();
    const between = db.write(async (tx) => tx.sql.select().from(openCalls));
    calls.close("call", Promise.resolve(payment), "left");
    await renewing;
    expect(await between).toEqual([before]);
  });

  test("but not another body's", async () => {
    const { call } = await gateway(ASKS_OWNER);
    const url = sells();
    const ask = async (body: string) => idOf(await call(url, { ...NO_WAIT, method: "POST", body }));
    expect(await ask(`${"x".repeat(9000)}a`)).not.toBe(await ask(`${"x".repeat(9000)}b`));
  });
});

test("a key gives the stored answer again, is passed on, and is refused for another purchase", async () => {
  const { call } = await gateway();
  const [url, keyed] = [sells(), { headers: { "idempotency-key": "order-7" } }];
  expect([await textOf(call(url, keyed)), await textOf(call(url, keyed))]).toEqual(["sale 1", "sale 1"]);
  expect(merchant.requestsTo(url).map(({ headers }) => headers["idempotency-key"])).toEqual(["order-7", "order-7"]);
  expect((await call(sells(), keyed)).status).toBe(409);
  expect((await call(merchant.route({ status: 200 }), keyed)).status).toBe(200);
});

describe("a merchant that takes a payment identifier", () => {
  const extensions = { "payment-identifier": { info: { required: true }, schema: {} } };

  test.each<[string, (headers: Reply["headers"]) => Move]>([
    ["dropped", () => "reset"],
    ["cut", (headers) => ({ status: 200, headers, body: "the go", unfinished: "reset" })],
  ])("is asked again for an answer that was %s, under the same id and signature", async (_name, lose) => {
    const answers = new Map<string, Reply>();
    const url = merchant.route(async ({ payment }) => {
      if (!payment) return v2Quote([cent], { extensions });
      const { id } = JSON.parse(atob(payment)).extensions["payment-identifier"].info;
      if (!/^[\w-]{16,128}$/.test(id)) return { status: 400 };
      if (answers.has(id)) return answers.get(id)!;
      const { headers } = await settle(chain, payment, cent);
      answers.set(id, { status: 200, headers, body: "the goods" });
      return lose(headers);
    });
    const { call } = await gateway();
    // A caller that was already reading the cut answer tries again, as an SDK does.
    expect(await textOf(call(url)).catch(() => textOf(call(url)))).toBe("the goods");
    expect([
      chain.transfers.length,
      new Set(merchant.requestsTo(url).flatMap(({ payment }) => payment ?? [])).size,
    ]).toEqual([1, 1]);
  });
});
