import { describe, expect, test } from "vitest";
import { guardedRuntime, TOKENS } from "@/e2e/support/guarded";
import { type RouteCaller, routeCaller } from "@/e2e/support/routes";
import { SESSION_LIFETIME_MS } from "@/lib/identity/sessions";
import { OWNER } from "@/lib/identity/principal";
import { TripwireError } from "@/lib/core/errors";
import { MINUTE } from "@/lib/core/time";
import { stillAdmitted } from "@/lib/http/guards/still-admitted";
import { submit } from "./intents";
import { haltAll } from "./safety";
import { getSession, login, logout } from "./session";

async function signIn(call: RouteCaller, token = TOKENS.owner) {
  const { headers } = await call(login, { json: { token } });
  return { cookie: `theme=dark; ${headers.get("set-cookie")?.split(";")[0]}` };
}

const roleOf = async (call: RouteCaller, headers: Record<string, string>) =>
  (await call(getSession, { headers })).body.role;

describe("sessions", () => {
  test("a token signs in as its role, and an agent's key does not", async () => {
    const { call } = await guardedRuntime();
    expect(await roleOf(call, await signIn(call, ` ${TOKENS.owner}\n`))).toBe("owner");
    expect(await roleOf(call, await signIn(call, TOKENS.viewer))).toBe("viewer");
    expect((await call(login, { json: { token: TOKENS.agent } })).status).toBe(401);
    expect((await call(getSession)).body).toEqual({ role: null, authRequired: true });
  });

  test.each([
    [{}, {}, false],
    [{}, { "x-forwarded-proto": "https" }, false],
    [{ TRIPWIRE_TRUST_PROXY: "1" }, { "x-forwarded-proto": "https" }, true],
    [{ PUBLIC_URL: "https://pay.example" }, { host: "pay.example" }, true],
    [{ COOKIE_SECURE: "1" }, {}, true],
  ])("with %j and %j, Secure is %s", async (env, headers, secure) => {
    const { call } = await guardedRuntime(env);
    const cookie = (await call(login, { headers, json: { token: TOKENS.owner } })).headers.get("set-cookie");
    expect(cookie).toContain("HttpOnly; SameSite=Strict");
    expect(cookie?.endsWith("; Secure")).toBe(secure);
  });

  test("signing out ends a kept copy of the cookie and its streams, and no other session", async () => {
    const { call, runtime } = await guardedRuntime();
    const [laptop, phone] = [await signIn(call), await signIn(call)];
    const stream = {
      runtime,
      caller: OWNER,
      request: new Request("http://localhost", { headers: laptop }),
    } as const;
    expect(await stillAdmitted(stream)).toBe(true);
    expect((await call(logout, { headers: laptop })).headers.get("set-cookie")).toContain("Max-Age=0");
    expect([await roleOf(call, laptop), await roleOf(call, phone)]).toEqual([null, "owner"]);
    expect(await stillAdmitted(stream)).toBe(false);
  });

  test("a session ends when its token changes, or its time is up", async () => {
    const { call, runtime, clock } = await guardedRuntime();
    const [owner, viewer] = [await signIn(call), await signIn(call, TOKENS.viewer)];
    const restarted = routeCaller({
      ...runtime,
      config: { ...runtime.config, ownerToken: "another-owner-token-0123456789" },
    });
    expect([await roleOf(restarted, owner), await roleOf(restarted, viewer)]).toEqual([null, "viewer"]);
    clock.advance(SESSION_LIFETIME_MS);
    expect(await roleOf(call, viewer)).toBeNull();
  });

  test("a damaged cookie is nobody", async () => {
    const { call } = await guardedRuntime();
    const { cookie } = await signIn(call);
    for (const damaged of [cookie.slice(0, -12), cookie.replace("**", "A**"), "tripwire_session=%"]) {
      expect(await roleOf(call, { cookie: damaged })).toBeNull();
    }
  });
});

describe("the sign-in limit", () => {
  const from = (address: string) => ({ "x-forwarded-for": address });

  test("ten wrong tokens lock one address out for ten minutes, but not its agents or its sessions", async () => {
    const { call: elsewhere, runtime, clock } = await guardedRuntime({ TRIPWIRE_TRUST_PROXY: "1" });
    const call = routeCaller(runtime, { headers: from("192.0.2.1") });
    const earlier = await signIn(call);
    for (let guess = 0; guess < 5; guess++) {
      expect((await call(login, { json: { token: `wrong-${guess}` } })).status).toBe(401);
      expect((await call(haltAll, { token: `also-wrong-${guess}` })).status).toBe(401);
    }
    const locked = await call(login, { json: { token: TOKENS.owner } });
    expect([locked.status, locked.headers.get("retry-after")]).toEqual([429, "600"]);
    expect((await call(haltAll, { token: TOKENS.owner })).status).toBe(429);
    expect((await call(getSession, { token: TOKENS.agent })).status).toBe(200);
    expect(await roleOf(call, earlier)).toBe("owner");
    expect((await elsewhere(haltAll, { token: TOKENS.owner, headers: from("192.0.2.2") })).status).toBe(200);
    clock.advance(10 * MINUTE);
    expect((await call(login, { json: { token: TOKENS.owner } })).status).toBe(200);
  });

  test.each([
    ["many agents with wrong keys", submit, (n: number) => `wrong-${n}`, 429],
    ["an agent that retries one mistyped key, even on the owner's routes,", haltAll, () => `${TOKENS.agent}x`, 401],
  ])("%s cannot keep the owner from halting or signing in", async (_who, route, keyFor, lastStatus) => {
    const { call, asOwner } = await guardedRuntime();
    const replies = await Promise.all(Array.from({ length: 30 }, (_, n) => call(route, { token: keyFor(n) })));
    expect(replies.at(-1)?.status).toBe(lastStatus);
    expect((await asOwner(haltAll)).status).toBe(200);
    expect((await call(login, { json: { token: TOKENS.owner } })).status).toBe(200);
  });

  test("tokens sent together get ten tries between them, and a right one further back gets none", async () => {
    const { call } = await guardedRuntime();
    const tokens = Array.from({ length: 50 }, (_, n) => (n === 40 ? TOKENS.owner : `wrong-${n}`));
    const replies = await Promise.all(tokens.map((token) => call(getSession, { token })));
    expect(replies.map(({ status }) => status)).toEqual([...Array(10).fill(401), ...Array(40).fill(429)]);
  });

  test("the owner's token still works while nothing can be written", async () => {
    const { runtime } = await guardedRuntime();
    const write = () => Promise.reject(new TripwireError("unavailable", "The disk is full."));
    const call = routeCaller({ ...runtime, db: { ...runtime.db, write } });
    expect((await call(getSession, { token: TOKENS.owner })).body.role).toBe("owner");
    expect((await call(getSession, { token: "wrong" })).status).toBe(503);
  });
});
