import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { softwareAuthenticator } from "@/e2e/support/authenticator";
import { openDemo } from "@/e2e/support/guarded";
import { ORIGIN, routeCaller } from "@/e2e/support/routes";
import { testRuntime } from "@/e2e/support/runtime";
import { cookieIn, invitationIn, ROOMY, TEAM_ENV, teamOn } from "@/e2e/support/team";
import { TOKENS } from "@/e2e/support/tokens";
import { addChannel } from "@/lib/alerts/channels";
import { DAY } from "@/lib/core/time";
import { receiptsCsv } from "@/lib/reports/csv";
import { readLedgerPage } from "@/lib/reports/ledger-page";
import { findAgent } from "@/lib/identity/agent-keys";
import { verifyLedger } from "@/lib/reports/verify";
import { postAgentKey, postKeyRotation, postPause } from "./agents";
import { getChannels } from "./alerts";
import { decline, feedback, stepUp } from "./decisions";
import { deletePasskey, getPasskeys, postInvitation, postJoin, postJoinOptions } from "./passkeys";
import { deletePerson, getPeople, patchPerson, postNewInvitation, postPerson } from "./people";
import { read as getReceipt } from "./receipts";
import { getSession, postSignInOptions, postSignInWithPasskey } from "./session";

async function team() {
  const world = await testRuntime({ env: TEAM_ENV, policy: { ...ROOMY, ownerMinUsd: 10 } });
  return { ...world, ...(await teamOn(world.runtime)) };
}

test("an invited person signs in with a passkey alone, and each answer signs in once", async () => {
  const { runtime, stranger, add } = await team();
  const { id, device } = await add("First approver", "approver", 50);

  const options = (await stranger(postSignInOptions)).body;
  expect(options.allowCredentials).toBeUndefined();
  const json = { credential: device.get(options) };
  const { headers } = await stranger(postSignInWithPasskey, { json });
  const session = await routeCaller(runtime, { headers: cookieIn(headers) })(getSession);
  expect(session.body).toEqual({ id, name: "First approver", role: "approver", limitUsd: 50, authRequired: true });

  expect((await stranger(postSignInWithPasskey, { json })).status).toBe(403);
  const unknown = { credential: softwareAuthenticator(ORIGIN).get((await stranger(postSignInOptions)).body) };
  expect((await stranger(postSignInWithPasskey, { json: unknown })).status).toBe(401);
});

test("a used, altered, replaced or expired invitation says which it is, and so does a leaver's", async () => {
  const { owner, stranger, invite, join, add, clock } = await team();
  const used = await invite("Used", "viewer");
  await join(used.inviteUrl);
  await expect(join(used.inviteUrl)).rejects.toThrow("was used already");

  const open = await invite("Late", "viewer");
  await expect(join(open.inviteUrl.slice(0, -2))).rejects.toThrow("Check that the whole link was copied");
  const renewed = (await owner.send(postNewInvitation, { id: open.id })).body;
  await expect(join(open.inviteUrl)).rejects.toThrow("was withdrawn");

  const leaver = await add("Leaver", "owner");
  const kept = (await leaver.send(postPerson, { json: { name: "Way back in", role: "owner" } })).body;
  await owner.send(deletePerson, { id: leaver.id });
  await expect(join(kept.inviteUrl)).rejects.toThrow("was withdrawn");

  const invitation = invitationIn((await invite("Raced", "viewer")).inviteUrl);
  const options = (await stranger(postJoinOptions, { json: { invitation } })).body;
  const attempt = () =>
    stranger(postJoin, {
      json: { invitation, name: "Phone", credential: softwareAuthenticator(ORIGIN).create(options) },
    });
  expect((await Promise.all([attempt(), attempt()])).map(({ status }) => status).sort()).toEqual([200, 403]);

  clock.advance(3 * DAY);
  await expect(join(renewed.inviteUrl)).rejects.toThrow("has expired");
});

test("removal ends a person's session and passkey, and the last owner stays", async () => {
  const { runtime, owner, stranger, invite, add } = await team();
  await invite("Has not joined", "owner");
  for (const reply of [
    await owner.send(deletePerson, { id: "owner" }),
    await owner.send(patchPerson, { id: "owner", json: { role: "viewer" } }),
  ])
    expect(reply).toMatchObject({ status: 409, body: { error: expect.stringContaining("last owner") } });

  const [operator, successor] = [await add("On call", "operator"), await add("Successor", "owner")];
  await owner.send(deletePerson, { id: operator.id });
  expect((await operator.call(getPeople)).status).toBe(401);
  const credential = operator.device.get((await stranger(postSignInOptions)).body);
  expect((await stranger(postSignInWithPasskey, { json: { credential } })).status).toBe(401);

  const deputy = await add("Deputy", "owner");
  await successor.send(deletePerson, { id: "owner" });
  const both = await Promise.all([successor, deputy].map(({ send, id }) => send(deletePerson, { id })));
  expect(both.map(({ status }) => status).sort()).toEqual([200, 409]);
  expect(await owner.call(getPeople)).toMatchObject({
    status: 401,
    body: { error: expect.stringContaining("removed") },
  });
  expect(await verifyLedger(runtime)).toMatchObject({ ok: true });
});

test.each([false, true])("removal names the agent keys that a person saw, with revokeKeys=%s", async (revokeKeys) => {
  const { runtime, owner, add } = await team();
  const leaver = await add("Leaver", "owner");
  const theirs = (await leaver.send(postAgentKey, { json: { agentId: "research-agent" } })).body;
  const others = (await owner.send(postAgentKey, { json: { agentId: "research-agent" } })).body;
  const { body } = await owner.send(deletePerson, { id: leaver.id, json: revokeKeys ? { revokeKeys } : undefined });
  expect(body.agentKeys).toEqual([{ id: theirs.id, agentId: "research-agent", revoked: revokeKeys }]);
  const works = (key: string) => findAgent(runtime, key).then(Boolean, () => false);
  expect([await works(theirs.key), await works(others.key)]).toEqual([!revokeKeys, true]);
});

test("a passkey is its holder's alone, and a new link replaces a lost one", async () => {
  const { owner, add, join, pay } = await team();
  const approver = await add("First approver", "approver");
  const { id } = await pay({ amountUsd: 20 });
  const asked = await approver.call(stepUp, { id, json: { answer: "approved" } });
  const borrowed = { answer: "approved", assertion: owner.device.get(asked.body.passkey) };
  expect((await approver.call(stepUp, { id, json: borrowed })).status).toBe(403);
  expect((await approver.send(deletePasskey, { id: owner.device.id })).status).toBe(404);
  expect((await approver.send(deletePasskey, { id: approver.device.id })).status).toBe(409);

  const laptop = await join((await approver.send(postInvitation)).body.url);
  expect((await laptop.call(getPasskeys)).body.passkeys).toHaveLength(2);
  const found = await join((await owner.send(postNewInvitation, { id: approver.id })).body.inviteUrl);
  expect((await found.call(getPasskeys)).body.passkeys).toMatchObject([{ id: found.device.id }]);
  expect((await laptop.call(getPasskeys)).status).toBe(401);
});

test("a lost device gets no more notifications once its passkey is replaced", async () => {
  const { runtime, owner, add, join } = await team();
  const { id, send } = await add("First approver", "approver");
  const address = { endpoint: "https://push.example/lost", keys: { p256dh: "", auth: "" } };
  await addChannel(runtime, id, { type: "push", label: "Phone", address, topics: ["approvals"] });
  const laptop = await join((await send(postInvitation)).body.url);
  expect((await laptop.call(getChannels)).body.channels).toHaveLength(1);
  const found = await join((await owner.send(postNewInvitation, { id })).body.inviteUrl);
  expect((await found.call(getChannels)).body.channels).toEqual([]);
});

test("an approver approves up to their limit and grants nothing, and an operator only declines", async () => {
  const { add, pay, settle, receipt } = await team();
  const [approver, operator] = [await add("First approver", "approver", 50), await add("On call", "operator")];
  const [atLimit, over] = [await pay({ amountUsd: 50 }), await pay({ amountUsd: 50.01 })];

  expect((await approver.approve(over.id)).body.error).toContain("above your limit of $50.00");
  expect((await approver.approve(atLimit.id, { dailyGrantUsd: 1000 })).status).toBe(403);
  expect((await operator.approve(atLimit.id)).status).toBe(403);
  await approver.approve(atLimit.id);
  await operator.send(stepUp, { id: over.id, json: { answer: "declined" } });
  await settle();
  expect(await receipt(atLimit.id)).toMatchObject({ status: "approved" });
  expect(await receipt(over.id)).toMatchObject({ code: "declined" });
});

test("the receipt, the ledger and the CSV name who did what, and an agent reads no note", async () => {
  const { runtime, owner, add, pay, settle, receipt } = await team();
  const approver = await add("=First approver", "approver");
  const [paid, declined] = [await pay({ amountUsd: 20, agentId: "ops-agent" }), await pay({ amountUsd: 21 })];
  await approver.approve(paid.id, { note: "Agreed by phone" });
  await approver.send(decline, { id: declined.id, json: { note: "Too dear" } });
  await settle();
  await owner.send(feedback, { id: paid.id, json: { answer: "problem", note: "It was empty" } });

  const who = { personId: approver.id, name: "=First approver" };
  expect(await receipt(paid.id)).toMatchObject({
    approvals: [{ ...who, answer: "approved", at: expect.any(String), note: "Agreed by phone" }],
    actions: [{ personId: "owner", action: "feedback: problem", note: "It was empty" }],
  });
  const shown = await routeCaller(runtime, { token: TOKENS.agent })(getReceipt, { id: paid.id });
  expect(shown.body.approvals).toMatchObject([who]);
  expect(JSON.stringify(shown.body)).not.toMatch(/Agreed|empty/);

  const { events } = await readLedgerPage(runtime.db.read, { subject: `payments:${declined.id}` });
  expect(events[0]).toMatchObject({
    type: "payment.declined",
    actor: approver.id,
    data: expect.stringContaining("Too dear"),
  });
  const csv = await new Response(receiptsCsv(runtime.db.read, { limit: 10 }, "owner")).text();
  expect(parse(csv, { columns: true, bom: true })).toMatchObject([
    { approved_by: "", declined_by: "'=First approver", notes: "'=First approver: Too dear" },
    { approved_by: "'=First approver", other_actions: "Owner (feedback: problem)" },
  ]);
});

test("an operator pauses an agent, and a key stops when it expires", async () => {
  const { runtime, owner, add, pay, clock } = await team();
  const operator = await add("On call", "operator");
  expect((await operator.call(postPause, { id: "nobody" })).status).toBe(404);
  await operator.call(postPause, { id: "OPS-agent", json: { note: "It loops" } });
  expect(await pay({ agentId: "ops-agent" })).toMatchObject({ code: "agent_paused" });

  const issued = (await owner.send(postAgentKey, { json: { agentId: "temp", expiresInDays: 2 } })).body;
  const session = (token: string) => routeCaller(runtime, { token })(getSession);
  clock.advance(2 * DAY - 1);
  expect((await session(issued.key)).status).toBe(200);
  clock.advance(1);
  expect((await session(issued.key)).body.error).toContain(`expired at ${issued.expiresAt}`);
  const next = (await owner.send(postKeyRotation, { id: issued.id })).body;
  expect(Date.parse(next.expiresAt)).toBe(clock.now() + 2 * DAY);
});

test("a person who could not be told apart, or given that post, is refused", async () => {
  const { owner } = await team();
  for (const [json, path] of [
    [{ name: "ｏwner", role: "viewer" }, "name"],
    [{ name: "Own\u200ber", role: "viewer" }, "name"],
    [{ name: "\u3164", role: "viewer" }, "name"],
    [{ name: "Command  Line", role: "viewer" }, "name"],
    [{ name: "Two\nlines", role: "viewer" }, "name"],
    [{ name: "On call", role: "admin" }, "role"],
    [{ name: "On call", role: "operator", limitUsd: 5 }, "limitUsd"],
    [{ name: "On call", role: "approver", limitUsd: -5 }, "limitUsd"],
  ] as const)
    expect(await owner.send(postPerson, { json })).toMatchObject({ status: 400, body: { issues: [{ path }] } });

  const { call } = await openDemo();
  expect((await call(postPerson, { json: { name: "Guest", role: "viewer" } })).body.error).toContain(
    "TRIPWIRE_OWNER_TOKEN",
  );
});
