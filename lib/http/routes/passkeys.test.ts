import { type Quirks, softwareAuthenticator } from "@/e2e/support/authenticator";
import { guardedRuntime, openDemo, TOKENS } from "@/e2e/support/guarded";
import { enrol, ORIGIN, routeCaller, withPasskey } from "@/e2e/support/routes";
import { testRuntime } from "@/e2e/support/runtime";
import type { Alert } from "@/lib/alerts/alert";
import { MINUTE } from "@/lib/core/time";
import { strictObject } from "@/lib/core/validation";
import { route } from "@/lib/http/route";
import { resetPasskeys } from "@/lib/identity/passkeys";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { deletePasskey, getPasskeys, postEnrolmentOptions, postInvitation, postPasskey } from "./passkeys";
import { getSession, login } from "./session";

const loosen = route("POST /api/:id", {
  summary: "",
  access: "agent",
  body: strictObject({ usd: z.number().default(1) }),
  loosens: { action: "raise a limit" },
  handle: ({ approval }) => approval,
});

async function enrolled(env: Record<string, string> = {}) {
  const guarded = await guardedRuntime(env);
  const device = await enrol(guarded.asOwner);
  const challenge = async () => (await guarded.asOwner(loosen, { id: "approve" })).body.passkey;
  const present = (assertion: unknown, { id = "approve", usd = 1 } = {}) =>
    guarded.asOwner(loosen, { id, json: { usd, assertion } });
  return { ...guarded, device, challenge, present };
}

describe("confirming", () => {
  test("the owner's sign-in is enough until a passkey is enrolled, and an agent's key never is", async () => {
    const { asOwner, call } = await guardedRuntime();
    expect((await asOwner(loosen)).body).toEqual({ actor: "owner", name: "Owner", how: "sign-in" });
    expect((await call(loosen, { token: TOKENS.agent })).status).toBe(403);
    const device = await enrol(asOwner);
    expect(await asOwner(loosen)).toMatchObject({
      status: 403,
      body: { code: "forbidden", passkey: { rpId: "localhost", userVerification: "required" }, passkeyOrigin: ORIGIN },
    });
    expect((await withPasskey(asOwner, device, loosen)).body).toEqual({
      actor: "owner",
      name: "Owner",
      how: "passkey",
      passkey: "Test phone",
    });
  });

  test("an assertion is good once, even when sent many times at once", async () => {
    const { device, challenge, present } = await enrolled();
    const assertion = device.get(await challenge());
    const replies = await Promise.all(Array.from({ length: 8 }, () => present(assertion)));
    expect(replies.map(({ status }) => status).sort()).toEqual([200, ...Array(7).fill(403)]);
  });

  test("an assertion is good only for its action and its terms, and for two minutes", async () => {
    const { device, challenge, present, clock } = await enrolled();
    const [assertion, late] = [device.get(await challenge()), device.get(await challenge())];
    expect((await present(assertion, { usd: 900 })).status).toBe(403);
    expect((await present(assertion, { id: "resume" })).status).toBe(403);
    clock.advance(2 * MINUTE - 1);
    expect((await present(assertion)).status).toBe(200);
    clock.advance(1);
    expect((await present(late)).status).toBe(403);
  });

  test("only the enrolled device, unlocked and on this site, is believed", async () => {
    const { asOwner, device, challenge, present } = await enrolled();
    const options = await challenge();
    const stranger = softwareAuthenticator(ORIGIN).get(options);
    const relayed = device.get(options, { origin: "http://localhost:3000" });
    const wrong = [
      stranger,
      { ...stranger, id: device.id, rawId: device.id },
      device.get(options, { userVerified: false }),
      device.get({ challenge: "bmV2ZXIgaXNzdWVk" }),
    ];
    for (const assertion of wrong) expect((await present(assertion)).status).toBe(403);
    const headers = { host: "localhost:3000" };
    expect((await asOwner(loosen, { id: "approve", headers, json: { assertion: relayed } })).status).toBe(403);
    expect((await present("yes")).status).toBe(400);
    expect((await present(device.get(options))).status).toBe(200);
  });

  test("a counter that goes back, as a cloned key's would, is refused", async () => {
    const { device, challenge, present } = await enrolled();
    expect((await present(device.get(await challenge(), { counter: 5 }))).status).toBe(200);
    expect((await present(device.get(await challenge(), { counter: 5 }))).status).toBe(403);
  });
});

describe("enrolling", () => {
  test("an invitation is good once, for ten minutes, and dies when another passkey is enrolled", async () => {
    const { asOwner, clock } = await guardedRuntime();
    const invite = async () => (await asOwner(postInvitation)).body.invitation;
    const accept = async (invitation: string, quirks?: Quirks) => {
      const credential = softwareAuthenticator(ORIGIN).create({ challenge: invitation }, quirks);
      return (await asOwner(postPasskey, { json: { invitation, name: "Phone", credential } })).status;
    };
    const old = await invite();
    clock.advance(10 * MINUTE);
    expect(await accept(old)).toBe(403);
    const [owners, heldBack] = [await invite(), await invite()];
    expect(await accept(owners, { userVerified: false })).toBe(400);
    expect(await accept(owners, { origin: "https://other.example" })).toBe(400);
    expect((await Promise.all([accept(owners), accept(owners)])).sort()).toEqual([201, 403]);
    expect(await accept(heldBack)).toBe(403);
    expect((await asOwner(postInvitation)).status).toBe(403);
  });

  test("a passkey on localhost can invite one at PUBLIC_URL, and each is offered where it works", async () => {
    const { asOwner, device } = await enrolled({ PUBLIC_URL: "https://pay.example" });
    expect((await withPasskey(asOwner, device, postInvitation)).body.url).toMatch(
      /^https:\/\/pay\.example\/passkeys\?invitation=/,
    );
    const phone = await enrol(asOwner, device, "https://pay.example");
    const headers = { host: "pay.example" };
    expect((await asOwner(loosen, { headers })).body.passkey).toMatchObject({
      rpId: "pay.example",
      allowCredentials: [{ id: phone.id }],
    });
    expect((await withPasskey(asOwner, phone, loosen, { headers })).status).toBe(200);
  });

  test("on an IP address the owner is led to localhost", async () => {
    const { asOwner } = await guardedRuntime();
    const { invitation } = (await asOwner(postInvitation)).body;
    const reply = await asOwner(postEnrolmentOptions, { headers: { host: "127.0.0.1:9000" }, json: { invitation } });
    expect(reply).toMatchObject({
      status: 400,
      body: { error: expect.stringContaining("Open http://localhost:9000") },
    });
  });

  test("the owner is told of a new passkey", async () => {
    const sent: Alert[] = [];
    const { runtime, settle } = await testRuntime({
      ports: { notifier: { send: async (alert) => void sent.push(alert) } },
    });
    await enrol(routeCaller(runtime));
    await settle();
    expect(sent).toMatchObject([{ kind: "passkey_enrolled", text: expect.stringContaining("Test phone") }]);
  });

  test("a public demo takes none", async () => {
    const { call } = await openDemo({ TRIPWIRE_PUBLIC_DEMO: "1" });
    expect((await call(postInvitation)).status).toBe(403);
  });
});

describe("removing", () => {
  test("it takes a passkey, and the removed one confirms nothing more", async () => {
    const { asOwner, device, challenge, present } = await enrolled();
    const second = await enrol(asOwner, device);
    const pending = device.get(await challenge());
    expect((await withPasskey(asOwner, second, deletePasskey, { id: device.id })).status).toBe(200);
    expect((await present(pending)).status).toBe(403);
    expect((await asOwner(getPasskeys)).body.passkeys).toMatchObject([
      { id: second.id, lastUsedAt: expect.any(String) },
    ]);
  });

  test("a reset removes every passkey and signs the lost device out", async () => {
    const { asOwner, call, runtime } = await enrolled();
    const cookie = (await call(login, { json: { token: TOKENS.owner } })).headers.get("set-cookie") ?? "";
    expect((await call(getSession, { headers: { cookie } })).body.role).toBe("owner");
    expect(await resetPasskeys(runtime, "owner")).toBe(1);
    expect((await call(getSession, { headers: { cookie } })).body.role).toBeNull();
    expect((await asOwner(loosen)).status).toBe(200);
  });
});
