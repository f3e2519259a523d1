import { describe, expect, onTestFinished, test } from "vitest";
import { startMerchant } from "@/e2e/fakes/merchant/server";
import { sha256 } from "@/e2e/fakes/merchant/shop";
import { losingReplies } from "@/e2e/support/api-fetch";
import { freePort } from "@/e2e/support/https-proxy";
import { AGENT_KEY, startMarket, TASK } from "@/e2e/support/market";
import { createClient, type PaymentRefusal } from "@/lib/client";

const market = await startMarket();
const { client, shop, server, charges, trustingFetch } = market;

const PURCHASE = { agentTask: TASK, maxUsd: 0.1 };
const [gatewayFetch, wrapped] = [client.fetch(PURCHASE), client.wrapFetch(PURCHASE)];
const BYTES = Uint8Array.from({ length: 300_000 }, (_, index) => index % 251);

/** Each is new, so that no test joins the payment of another. */
let addresses = 0;
const at = (path: string, query = {}) =>
  `${shop.origin}${path}?${new URLSearchParams({ ...query, n: `${addresses++}` })}`;
const receiptOf = (response: Response) => client.receipt(response.headers.get("tripwire-receipt")!);
const refusalOf = (call: Promise<Response>): Promise<PaymentRefusal> =>
  call.then(
    () => expect.unreachable(),
    (refusal) => refusal,
  );

describe.each([
  ["client.fetch", gatewayFetch],
  ["wrapFetch", wrapped],
])("%s", (_, paidFetch) => {
  test.each<[string, () => BodyInit, string | Uint8Array]>([
    ["text", () => "läg vatten", "läg vatten"],
    ["JSON with a big number", () => '{ "id": 12345678901234567890 }', '{ "id": 12345678901234567890 }'],
    ["a form", () => new URLSearchParams({ q: "low tide" }), "q=low+tide"],
    ["bytes", () => BYTES, BYTES],
    ["a blob", () => new Blob([BYTES]), BYTES],
    ["a stream", () => new Blob([BYTES]).stream(), BYTES],
  ])("carries %s exactly, with the caller's headers and without the key", async (_, body, expected) => {
    const headers = { authorization: "Bearer own", "x-long": "x".repeat(4000), origin: "https://app.example" };
    const url = at("/paid/echo");
    const response = await paidFetch(url, { method: "PUT", headers, body: body(), duplex: "half" } as RequestInit);
    const seen = await response.json();

    expect(seen).toMatchObject({
      method: "PUT",
      sha256: sha256(expected),
      headers: { authorization: "Bearer own", "x-long": headers["x-long"] },
    });
    expect(JSON.stringify(seen)).not.toContain(AGENT_KEY);
    expect([response.url, response.headers.get("x-powered-by"), charges()]).toEqual([url, "Express", 1]);
  });

  test("carries a multipart Request with its boundary", async () => {
    const form = new FormData();
    form.set("chart", new File(["depths"], "chart.txt"));
    const { headers, start } = await (
      await paidFetch(new Request(at("/paid/echo"), { method: "POST", body: form }))
    ).json();
    const received = await new Response(start, { headers: { "content-type": headers["content-type"] } }).formData();
    expect(await (received.get("chart") as File).text()).toBe("depths");
  });

  test("hands over a stream's first event before its last is sent", async () => {
    const reader = (await paidFetch(at("/paid/events"))).body!.pipeThrough(new TextDecoderStream()).getReader();
    expect((await reader.read()).value).toBe("data: first\n\n");
    shop.finishEvents();
    expect((await reader.read()).value).toBe("data: last\n\n");
  });

  test("puts a call's options on its receipt, at the quoted price", async () => {
    const described = {
      purpose: "Tidvatten, 100% säkert",
      category: "tide data",
      payeeName: "Hamn & Co",
      tags: { run: "a=1, b" },
    };
    const response = await paidFetch(at("/paid/echo"), { tripwire: described });
    expect((await receiptOf(response)).intent).toMatchObject({
      ...described,
      agentTask: TASK,
      payee: "localhost",
      amountUsd: 0.01,
    });
  });

  test("pays nothing for a free answer", async () => {
    const response = await paidFetch(at("/free/echo"));
    expect([response.status, response.headers.has("tripwire-receipt"), charges()]).toEqual([200, false, 0]);
  });

  test("pays once under one request key", async () => {
    const [url, tripwire] = [at("/paid/echo"), { requestKey: `köp-${addresses}` }];
    const buy = async () => (await paidFetch(url, { tripwire })).text();
    expect([await buy(), charges()]).toEqual([await buy(), 1]);
  });

  test("follows a paid 303 with a GET, and still names the payment", async () => {
    const [to, tripwire] = [at("/free/echo"), { requestKey: `job-${addresses}` }];
    const response = await paidFetch(at("/paid/redirect", { status: 303, to }), {
      method: "POST",
      body: "job",
      tripwire,
    });
    expect(await response.json()).toMatchObject({ method: "GET", start: "" });
    expect([response.url, response.redirected, (await receiptOf(response)).status]).toEqual([to, true, "approved"]);
  });

  test("pays twice for two redirects that it followed", async () => {
    const url = at("/paid/redirect", { status: 303, to: "/free/echo" });
    for (const expected of [1, 2]) expect([(await paidFetch(url)).status, charges()]).toEqual([200, expected]);
  });

  test("takes a body, and no credential, across a 307 to another host", async () => {
    const other = await startMerchant();
    onTestFinished(other.close);
    const to = other.route({ status: 200, body: "moved in" });
    const init = { method: "POST", body: "cargo", headers: { authorization: "Bearer own", "x-api-key": "own" } };
    const response = await paidFetch(at("/paid/redirect", { status: 307, to }), init);

    expect([response.url, await response.text()]).toEqual([to, "moved in"]);
    expect(other.requestsTo(to)).toMatchObject([{ method: "POST", body: "cargo" }]);
    expect(JSON.stringify(other.requestsTo(to))).not.toMatch(new RegExp(`own|${AGENT_KEY}`));
  });

  test("shows the merchant's own Location when it does not follow", async () => {
    const url = at("/paid/redirect", { status: 302, to: "https://shop.example/jobs/1" });
    const response = await paidFetch(url, { redirect: "manual", headers: { authorization: "Bearer own" } });
    expect([response.status, response.headers.get("location")]).toEqual([302, "https://shop.example/jobs/1"]);
  });

  test("waits for the owner", async () => {
    const asked = paidFetch(at("/dear/echo"));
    await expect.poll(market.waiting).toHaveLength(1);
    await market.answer((await market.waiting())[0]!.id, "approved");
    expect([(await asked).status, charges()]).toEqual([200, 1]);
  });
});

describe("client.fetch", () => {
  test("gives a refusal as a response", async () => {
    const blocked = await gatewayFetch(at("/paid/echo"), { tripwire: { maxUsd: 0.001 } });
    expect([blocked.status, await blocked.json()]).toMatchObject([
      402,
      { status: "blocked", code: "price_above_amount" },
    ]);
    const unknown = await createClient({ url: server.url, agentKey: "wrong" }).fetch()(at("/paid/echo"));
    expect([unknown.status, unknown.headers.get("tripwire-error"), charges()]).toEqual([401, "unauthorized", 0]);
  });

  test("throws, as fetch does, when it cannot go on", async () => {
    const redirect = (status: number, to = "/free/echo") => at("/free/redirect", { status, to });
    const streamed = { method: "POST", body: new Blob(["cargo"]).stream(), duplex: "half" };
    shop.goods.get("/loop", (_request, response) => response.redirect("loop"));

    await expect(gatewayFetch(redirect(302), { redirect: "error" })).rejects.toThrow("allows none");
    await expect(gatewayFetch(redirect(307), streamed)).rejects.toThrow("cannot be sent again");
    await expect(gatewayFetch(at("/free/loop"))).rejects.toThrow("more than 20 times");
    await expect(gatewayFetch("https://../receipts")).rejects.toThrow("is not a host name");
    await expect(gatewayFetch(at("/paid/echo"), { signal: AbortSignal.abort() })).rejects.toMatchObject({
      name: "AbortError",
    });
    const down = createClient({ url: `http://127.0.0.1:${await freePort()}` }).fetch();
    await expect(down(at("/paid/echo"))).rejects.toMatchObject({ code: "unreachable" });
  });

  test("sends plain http straight to its host, without the key", async () => {
    expect((await gatewayFetch(`${server.url}/api/agent/policy`)).status).toBe(401);
  });

  test.each(["https://elsewhere.example/", "//elsewhere.example/", "/api/receipts", "/api/pay/../receipts"])(
    "does not take the key to a Location of %s, outside the gateway",
    async (location) => {
      let calls = 0;
      const fetch = async () => (calls++, new Response(null, { status: 302, headers: { location } }));
      const response = await createClient({ agentKey: AGENT_KEY, fetch }).fetch()("https://shop.example/");
      expect([response.status, calls]).toEqual([302, 1]);
    },
  );
});

describe("wrapFetch", () => {
  test("labels JSON that the caller did not", async () => {
    const typeOf = async (body: string) =>
      (await (await wrapped(at("/paid/echo"), { method: "POST", body })).json()).headers["content-type"];
    expect([await typeOf('{"n":1}'), await typeOf("n")]).toEqual(["application/json", "text/plain;charset=UTF-8"]);
  });

  test("throws a block, and buys once the ceiling is raised", async () => {
    const url = at("/paid/echo");
    const refusal = await refusalOf(wrapped(url, { tripwire: { maxUsd: 0.001 } }));
    expect(refusal).toMatchObject({ name: "PaymentRefusal", kind: "blocked", receipt: { code: "price_above_amount" } });
    expect([(await wrapped(url)).status, charges()]).toEqual([200, 1]);
  });

  test("pays only the payee that it was told to", async () => {
    const refusal = await refusalOf(wrapped(at("/paid/echo"), { tripwire: { payee: "tides.example" } }));
    expect([refusal.kind, refusal.receipt?.code, charges()]).toEqual(["blocked", "url_not_payee", 0]);
  });

  test("throws a wait, and a call with the receipt's key collects", async () => {
    const url = at("/dear/echo");
    const { kind, receipt } = await refusalOf(wrapped(url, { tripwire: { waitSeconds: 0 } }));
    await expect.poll(market.waiting).toHaveLength(1);
    await market.answer(receipt!.id, "approved");
    const collected = await wrapped(url, { tripwire: { requestKey: receipt!.intent.requestKey } });
    expect([kind, (await receiptOf(collected)).id, charges()]).toEqual(["pending", receipt!.id, 1]);
  });

  test("does not pass off an answer that was cut as whole", async () => {
    const { kind, receipt } = await refusalOf(wrapped(at("/paid/cut")));
    expect([kind, Buffer.from(await client.download(receipt!.id)).toString()]).toEqual(["undelivered", "half"]);
  });

  test("throws an unknown outcome, unless the goods came", async () => {
    shop.goods.get("/unconfirmed/:status", (request, response) => {
      response.removeHeader("payment-response");
      response.status(Number(request.params.status)).send("low");
    });
    expect((await refusalOf(wrapped(at("/paid/unconfirmed/500")))).kind).toBe("unknown");
    const delivered = await wrapped(at("/paid/unconfirmed/200"));
    expect([delivered.headers.get("tripwire-status"), await delivered.text()]).toEqual(["payment_unknown", "low"]);
  });

  test("does not pay for a POST that was redirected, or for plain http", async () => {
    const redirected = wrapped(at("/free/redirect", { status: 307, to: "/paid/echo" }), {
      method: "POST",
      body: "cargo",
    });
    expect((await refusalOf(redirected)).kind).toBe("unpayable");
    const plain = createClient({ fetch: async () => new Response(null, { status: 402 }) }).wrapFetch(PURCHASE);
    await expect(plain("http://shop.example/")).rejects.toMatchObject({
      name: "TripwireApiError",
      code: "invalid_request",
    });
  });

  test("throws Tripwire's own error, and hands over a merchant's", async () => {
    const stranger = createClient({ url: server.url, agentKey: "wrong", fetch: trustingFetch }).wrapFetch(PURCHASE);
    await expect(stranger(at("/paid/echo"), { tripwire: { requestKey: "k" } })).rejects.toMatchObject({
      code: "unauthorized",
      status: 401,
      requestKey: "k",
    });
    shop.goods.get(
      "/posing",
      (_request, response) =>
        void response.status(401).set("tripwire-error", "unauthorized").json({ error: "No", code: "unauthorized" }),
    );
    expect((await wrapped(at("/paid/posing"))).status).toBe(401);
  });

  test("asks again under a request key when Tripwire's reply is lost", async () => {
    const losing = losingReplies(1, fetch);
    const flaky: typeof fetch = (input, init) => (input instanceof Request ? trustingFetch : losing)(input, init);
    const paidFetch = createClient({ url: server.url, agentKey: AGENT_KEY, fetch: flaky }).wrapFetch(PURCHASE);
    expect([(await paidFetch(at("/paid/echo"), { tripwire: { requestKey: "lost" } })).status, charges()]).toEqual([
      200, 1,
    ]);
  });
});
