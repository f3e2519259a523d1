import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { openEvents } from "@/e2e/support/api";
import { anIntent } from "@/e2e/support/intents";
import { type Server, startServer } from "@/e2e/support/server";

const [OWNER, OPS, RESEARCH] = ["o", "p", "r"].map((letter) => letter.repeat(32)) as [string, string, string];
const env = {
  TRIPWIRE_OWNER_TOKEN: OWNER,
  TRIPWIRE_AGENT_KEYS: `ops-agent:${OPS},research-agent:${RESEARCH}`,
  CRON_SECRET: "c".repeat(16),
};

describe.each(["launcher", "next"] as const)("the API under %s", (serving) => {
  let server: Server;
  beforeAll(async () => void (server = await startServer({ serving, env })));
  afterAll(() => server.stop());

  const pay = (fields: Record<string, unknown>, token = RESEARCH, headers = {}) =>
    server.call("POST", "/api/intents?wait=30", anIntent(fields), { token, headers });
  const events = async () => (await server.call("GET", "/api/ledger/verify")).body.events;

  test.each([
    ["GET /api/health/", 200],
    ["HEAD /api/health", 200],
    ["POST /api/health", 405, "GET, HEAD, OPTIONS"],
    ["HEAD /api/state", 200],
    ["HEAD /api/halt", 405, "OPTIONS, POST"],
    ["OPTIONS /api/mandates", 204, "GET, HEAD, OPTIONS, POST"],
    ["DELETE /.well-known/jwks.json", 405, "GET, HEAD, OPTIONS"],
    ["GET /api/receipts/a%2Fb%25", 404, null, "no receipt a/b%."],
    ["GET /api/receipts/a/b", 404, null, "no such route"],
  ])("%s answers %i", async (request, status, allow = null, error = "") => {
    const [method = "", path = ""] = request.split(" ");
    const response = await fetch(server.url + path, { method, headers: { authorization: `Bearer ${OWNER}` } });
    expect([response.status, response.headers.get("allow")]).toEqual([status, allow]);
    expect(await response.text()).toContain(error);
  });

  test("an invoice is acknowledged, paid once, and the key decides the agent", async () => {
    const invoice = anIntent({
      requestKey: "invoice-7",
      agentTask: "Pay the design studio's invoices",
      payee: "acme-billing.example",
      amountUsd: 60,
      category: "design invoice",
      url: "https://acme-billing.example/invoices/7",
      method: "post",
    });
    const first = await server.call("POST", "/api/intents", invoice, { token: OPS });
    const { id } = first.body;
    expect([first.status, first.body]).toEqual([
      202,
      { id, receipt: `/api/receipts/${id}`, status: "pending_network" },
    ]);
    const { body } = await server.call("GET", `${first.body.receipt}?wait=30`, undefined, { token: OPS });
    expect(body).toMatchObject({
      status: "approved",
      plannedTier: 2,
      policyVersion: 1,
      intent: { agentId: "ops-agent", method: "POST" },
    });

    const { requestKey, ...keyless } = invoice as Record<string, unknown>;
    const repeat = await pay(keyless, OPS, { "idempotency-key": requestKey });
    expect([repeat.status, repeat.body]).toMatchObject([
      200,
      { id, duplicate: true, status: "approved", result: { id } },
    ]);
    expect(await pay({ ...invoice, amountUsd: 61 }, OPS)).toMatchObject({
      status: 409,
      body: { code: "request_key_reused" },
    });
    expect((await pay(invoice, OPS, { "idempotency-key": "another" })).status).toBe(400);
    const policy = await server.call("GET", "/api/agent/policy", undefined, { token: OPS });
    expect(policy.body).toMatchObject({
      agentId: "ops-agent",
      spentUsd: 60,
      remainingUsd: 40,
      denyList: ["mixer.example"],
    });
  });

  test("an agent never sees another's payments, and only the owner decides", async () => {
    const { id } = (
      await server.call("POST", "/api/intents", anIntent({ payee: "searchap1.example" }), { token: RESEARCH })
    ).body;
    const asOps = (method: string, path: string, body?: object) => server.call(method, path, body, { token: OPS });
    for (const path of [`/api/receipts/${id}`, `/api/receipts/${id}/response`])
      expect((await asOps("GET", path)).status).toBe(404);
    expect((await asOps("POST", `/api/receipts/${id}/cancel`)).status).toBe(404);
    for (const query of ["", "agent=research-agent", `q=${id}`, "format=csv"]) {
      expect(JSON.stringify((await asOps("GET", `/api/receipts?${query}`)).body)).not.toContain(id);
    }
    expect((await asOps("GET", "/api/state")).status).toBe(403);
    expect((await server.call("POST", `/api/stepup/${id}`, { answer: "approved" }, { token: RESEARCH })).status).toBe(
      403,
    );

    await expect
      .poll(async () => (await server.call("GET", `/api/receipts/${id}`)).body.status, { timeout: 30_000 })
      .toBe("pending_human");
    expect((await server.call("GET", "/api/state")).body).toMatchObject({
      reservedUsd: 0.1,
      halt: null,
      modes: { serv: "mock" },
    });
    expect((await server.call("POST", `/api/stepup/${id}`, { answer: "declined" })).body.code).toBe("declined");
    expect((await server.call("POST", `/api/stepup/${id}`, { answer: "approved" })).body.code).toBe("wrong_state");
  });

  test("the stream shows an agent its own receipts, and resumes from an id", async () => {
    const authorization = `Bearer ${OPS}`;
    const stream = await openEvents(server, { authorization });
    await pay({});
    const { id } = (await pay({ payee: "mixer.example" }, OPS)).body;
    const seen = await stream.next();
    expect(seen).toMatchObject({ type: "receipt", receipt: { id, code: "payee_denied" } });
    await stream.close();
    const missed = (await pay({}, OPS)).body.id;
    const resumed = await openEvents(server, { authorization, "last-event-id": seen.id });
    expect((await resumed.next()).receipt).toMatchObject({ id: missed, status: "approved" });
    await server.call("POST", "/api/demo/reset");
    expect((await resumed.next()).type).toBe("reset");
    await resumed.close();
  });

  test.each([
    ["malformed JSON", "{", 400, /not valid JSON/],
    ["a list", "[]", 400, /expected object/],
    ["a wrong type", JSON.stringify(anIntent({ payee: 7 })), 400, /payee: .*expected string/],
    ["a public suffix", JSON.stringify(anIntent({ payee: "vercel.app" })), 400, /payee: is a public suffix/],
    ["deep nesting", `${"[".repeat(30_000)}${"]".repeat(30_000)}`, 400, /nested more than 32/],
    ["10 MB", JSON.stringify(anIntent({ vendorText: "x".repeat(10e6) })), 413, /4 MB/],
  ])("%s is refused with its cause, and nothing is stored", async (_name, body, status, cause) => {
    const before = await events();
    const reply = await fetch(`${server.url}/api/intents`, {
      method: "POST",
      body,
      headers: { authorization: `Bearer ${OPS}` },
    });
    expect([reply.status, (await reply.json()).error]).toEqual([status, expect.stringMatching(cause)]);
    expect(await events()).toBe(before);
  });

  test("halt and resume, readiness and the tick", async () => {
    await server.call("POST", "/api/halt", { reason: "drill" });
    expect((await pay({})).body.result.code).toBe("halted");
    await server.call("POST", "/api/resume");
    expect((await pay({})).body.status).toBe("approved");
    expect((await server.call("GET", "/api/ready")).body).toEqual({ ok: true });
    expect((await server.call("GET", "/api/tick")).status).toBe(401);
    expect((await server.call("GET", "/api/tick", undefined, { token: env.CRON_SECRET })).status).toBe(200);
    expect((await server.call("GET", "/api/nothing")).body).toMatchObject({ code: "not_found" });
  });
});
