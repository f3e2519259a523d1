import { sql } from "drizzle-orm";
import { describe, expect, expectTypeOf, test } from "vitest";
import { z } from "zod";
import { guardedRuntime, openDemo, TOKENS } from "@/e2e/support/guarded";
import { enrol, ORIGIN } from "@/e2e/support/routes";
import { TripwireError } from "@/lib/core/errors";
import { strictObject } from "@/lib/core/validation";
import { type Definition, route, type RouteSpec } from "./route";

const THING = "POST /api/things/:id";
const base = { summary: "", access: "owner", loosens: false, handle: () => undefined } as const;
const answering = (handle: RouteSpec["handle"]) => route(THING, { ...base, handle });
const whoAmI = ({ method = "POST", access = "owner" }: Partial<Pick<RouteSpec, "access" | "method">> = {}) =>
  route(`${method} /api/things/:id`, { ...base, access, handle: ({ caller }) => caller ?? {} });

describe("who may call", () => {
  test("each kind of route admits only its callers", async () => {
    const { call } = await guardedRuntime();
    const tokens = [undefined, TOKENS.agent, TOKENS.viewer, TOKENS.owner];
    const statuses = (access: RouteSpec["access"], method: RouteSpec["method"]) =>
      Promise.all(tokens.map(async (token) => (await call(whoAmI({ access, method }), { token })).status));
    expect(await statuses("open", "POST")).toEqual([200, 200, 200, 200]);
    expect(await statuses("agent", "GET")).toEqual([401, 200, 200, 200]);
    expect(await statuses("agent", "POST")).toEqual([401, 200, 403, 200]);
    expect(await statuses("viewer", "GET")).toEqual([401, 403, 200, 200]);
    expect(await statuses("owner", "GET")).toEqual([401, 403, 403, 200]);
    expect(await statuses("owner", "DELETE")).toEqual([401, 403, 403, 200]);
  });

  test("in the open demo everyone is the owner, but a key still says who is paying", async () => {
    const { call } = await openDemo();
    const probe = whoAmI({ access: "agent" });
    expect((await call(probe)).body).toEqual({ id: "owner", name: "Owner", role: "owner" });
    expect((await call(probe, { headers: { authorization: "Bearer " } })).body).toEqual({
      id: "owner",
      name: "Owner",
      role: "owner",
    });
    expect((await call(probe, { token: TOKENS.agent })).body).toEqual({
      id: "agent:ops-agent",
      role: "agent",
      agentId: "ops-agent",
    });
    expect(await call(probe, { token: "wrong" })).toMatchObject({ status: 401, body: { code: "unauthorized" } });
  });

  test("the open demo answers only to localhost, and a public one to its hosts too", async () => {
    const [local, published, guarded] = await Promise.all([
      openDemo(),
      openDemo({ TRIPWIRE_PUBLIC_DEMO: "1", TRIPWIRE_ALLOWED_HOSTS: "demo.example" }),
      guardedRuntime(),
    ]);
    const statuses = (headers: Record<string, string>) =>
      Promise.all(
        [local, published, guarded].map(
          async ({ call }) => (await call(whoAmI({ access: "open" }), { headers })).status,
        ),
      );
    for (const host of ["localhost", "LOCALHOST:1", "127.0.0.1:8787", "[::1]:8787"]) {
      expect(await statuses({ host }), host).toEqual([200, 200, 200]);
    }
    for (const host of ["other.example", "localhost.other.example", "127.0.0.1.other.example:8787"]) {
      expect(await statuses({ host }), host).toEqual([403, 403, 200]);
    }
    expect(await statuses({ host: "demo.example:443" })).toEqual([403, 200, 200]);
    expect(await statuses({ "x-forwarded-host": "other.example" })).toEqual([403, 403, 200]);
  });

  test("a write from another site is refused", async () => {
    const { asOwner } = await guardedRuntime({ PUBLIC_URL: "https://pay.example" });
    const cases: [Record<string, string>, number][] = [
      [{ origin: ORIGIN }, 200],
      [{ origin: "https://pay.example" }, 200],
      [{ origin: "https://behind-a-proxy.example", "sec-fetch-site": "same-origin" }, 200],
      [{ origin: "https://other.example" }, 403],
      [{ origin: "http://localhost:3000" }, 403],
      [{ origin: "null" }, 403],
      [{ "sec-fetch-site": "cross-site" }, 403],
      [{ "sec-fetch-site": "same-site" }, 403],
    ];
    for (const [headers, status] of cases) {
      expect((await asOwner(whoAmI(), { headers })).status, JSON.stringify(headers)).toBe(status);
    }
  });
});

describe("a route that loosens control", () => {
  test("must say so, or that it does not, to compile", () => {
    const { loosens, ...silent } = base;
    expectTypeOf(base).toExtend<Definition<typeof THING>>();
    expectTypeOf(silent).not.toExtend<Definition<typeof THING>>();
  });

  test("runs only on the terms that the passkey signed for", async () => {
    const { asOwner } = await guardedRuntime();
    const device = await enrol(asOwner);
    let price = 1;
    const buy = route(THING, { ...base, terms: () => price, loosens: { action: "buy" }, handle: ({ terms }) => terms });
    const assertion = device.get((await asOwner(buy)).body.passkey);
    price = 900;
    expect((await asOwner(buy, { json: { assertion } })).status).toBe(403);
    price = 1;
    expect((await asOwner(buy, { json: { assertion } })).body).toBe(1);
  });
});

describe("what a handler is given", () => {
  const echo = route(THING, {
    ...base,
    status: 201,
    body: strictObject({ reason: z.string().optional() }),
    query: strictObject({ wait: z.coerce.number().max(60).optional() }),
    handle: ({ body, query, params }) => ({ body, query, params }),
  });

  test("the path, query and body arrive parsed, with the assertion apart", async () => {
    const { asOwner } = await guardedRuntime();
    const reply = await asOwner(echo, { id: "a/b é", query: "?wait=5&status=", json: { reason: "why", assertion: 1 } });
    expect(reply.status).toBe(201);
    expect(reply.body).toEqual({ body: { reason: "why" }, query: { wait: 5 }, params: { id: "a/b é" } });
    expect((await asOwner(echo)).body.body).toEqual({});
  });

  test("bad input is refused with its cause", async () => {
    const { asOwner } = await guardedRuntime();
    const cases = [
      [{ json: { raeson: "x" } }, 400, 'did you mean "reason"'],
      [{ json: [] }, 400, "expected object"],
      [{ body: "{" }, 400, "not valid JSON"],
      [{ query: "?wait=61" }, 400, "wait"],
      [{ query: "?wait=1&wait=2" }, 400, '"wait" twice'],
      [{ json: { reason: "x".repeat(65_536) } }, 413, "64 KB"],
      [{ json: {}, headers: { "content-length": "10000000" }, token: undefined }, 413, "64 KB"],
    ] as const;
    for (const [call, status, cause] of cases) {
      expect(await asOwner(echo, call)).toMatchObject({ status, body: { error: expect.stringContaining(cause) } });
    }
    expect((await asOwner(echo, { json: { reason: 1 } })).body).toMatchObject({
      code: "invalid_request",
      issues: [{ path: "reason" }],
    });
  });

  test("a raw route gets the bytes as sent, up to its own limit", async () => {
    const { asOwner } = await guardedRuntime();
    const upload = route(THING, { ...base, raw: true, maxBodyBytes: 100_000, handle: ({ rawBody }) => rawBody.length });
    expect((await asOwner(upload, { body: "{".repeat(100_000) })).body).toBe(100_000);
    expect((await asOwner(upload, { body: "{".repeat(100_001) })).status).toBe(413);
  });
});

describe("what a caller is told", () => {
  const failing = (error: unknown) => answering(() => Promise.reject(error));

  test("no reply holds a secret or may be cached", async () => {
    const { asOwner } = await guardedRuntime();
    const leaks = [
      answering(() => ({ note: `key ${TOKENS.agent}` })),
      answering(({ json }) => json([TOKENS.agent], { status: 202 })),
      failing(new TripwireError("wrong_state", `key ${TOKENS.agent}`)),
      answering(() => Response.redirect(ORIGIN)),
      answering(() => undefined),
    ];
    const replies = await Promise.all(leaks.map((leak) => asOwner(leak)));
    expect(replies.map(({ status }) => status)).toEqual([200, 202, 409, 302, 204]);
    expect(JSON.stringify(replies)).not.toContain(TOKENS.agent);
    for (const { headers } of replies) expect(headers.get("cache-control")).toBe("no-store");
  });

  test("a database fault is 503 and a bug is 500, and neither shows its detail", async () => {
    const { asOwner } = await guardedRuntime();
    const fault = await asOwner(answering(({ runtime }) => runtime.db.read.run(sql`select * from private_detail`)));
    const bug = await asOwner(failing(new TypeError("private_detail")));
    expect([fault.status, fault.body.code, fault.headers.get("retry-after")]).toEqual([503, "unavailable", "1"]);
    expect(bug.status).toBe(500);
    expect(JSON.stringify([fault, bug])).not.toContain("private_detail");
  });
});
