import { expect, test } from "vitest";
import { guardedRuntime, TOKENS } from "@/e2e/support/guarded";
import { enrol, routeCaller, withPasskey } from "@/e2e/support/routes";
import { DAY } from "@/lib/core/time";
import { agentKeys } from "@/lib/db/schema/identity";
import { ledgerEvents } from "@/lib/db/schema/ledger";
import { stillAdmitted } from "@/lib/http/guards/still-admitted";
import { deleteAgentKey, getAgents, patchAgentKey, postAgentKey, postKeyRotation, postUnpause } from "./agents";
import { getSession } from "./session";

async function agentsRuntime() {
  const guarded = await guardedRuntime();
  const { asOwner, call } = guarded;
  const find = async (agentId: string) =>
    (await asOwner(getAgents)).body.agents.find((agent: { agentId: string }) => agent.agentId === agentId);
  const holder = async (token: string) => (await call(getSession, { token })).body;
  return { ...guarded, find, holder, configured: (await find("ops-agent")).keys[0] };
}

test("a new key works at once, and is shown only that once", async () => {
  const { asOwner, holder, find, runtime } = await agentsRuntime();
  const { key } = (await asOwner(postAgentKey, { json: { agentId: "scout" } })).body;
  expect(await holder(key)).toEqual({ id: "agent:scout", role: "agent", agentId: "scout", authRequired: true });
  const listed = await find("scout");
  expect(listed.keys).toMatchObject([{ source: "dashboard", hint: key.slice(0, 8) }]);
  const stored = [await runtime.db.read.select().from(agentKeys), await runtime.db.read.select().from(ledgerEvents)];
  expect(JSON.stringify([listed, stored])).not.toContain(key.slice(8));
});

test("rotating stops the old key and its streams, and keeps the authority", async () => {
  const { asOwner, holder, runtime } = await agentsRuntime();
  const old = (await asOwner(postAgentKey, { json: { agentId: "clerk", authority: "triage" } })).body;
  const request = new Request("http://localhost", { headers: { authorization: `Bearer ${old.key}` } });
  const stream = { runtime, request, caller: { role: "agent", agentId: "clerk" } } as const;
  expect(await stillAdmitted(stream)).toBe(true);
  const { key } = (await asOwner(postKeyRotation, { id: old.id })).body;
  expect(await holder(key)).toMatchObject({ agentId: "clerk", authority: "triage" });
  expect((await holder(old.key)).error).toContain("revoked");
  expect(await stillAdmitted(stream)).toBe(false);
  expect((await asOwner(postKeyRotation, { id: old.id })).status).toBe(409);
  expect((await asOwner(postKeyRotation, { id: "key_unknown" })).status).toBe(404);
});

test("a key from the environment can be revoked, and its retries do not lock the owner out", async () => {
  const { asOwner, call, configured, find } = await agentsRuntime();
  await asOwner(deleteAgentKey, { id: configured.id });
  for (let retry = 0; retry < 12; retry++) expect((await call(getSession, { token: TOKENS.agent })).status).toBe(401);
  expect((await find("ops-agent")).keys).toMatchObject([{ source: "environment", revokedAt: expect.any(String) }]);
});

test("authority granted to a key of the environment does not outlive the key", async () => {
  const { asOwner, holder, configured, runtime } = await agentsRuntime();
  await asOwner(patchAgentKey, { id: configured.id, json: { authority: "operator" } });
  expect(await holder(TOKENS.agent)).toMatchObject({ agentId: "ops-agent", authority: "operator" });
  const restarted = routeCaller({ ...runtime, config: { ...runtime.config, agentKeys: [] } });
  expect((await restarted(getSession, { token: TOKENS.agent })).status).toBe(401);
});

test("with a passkey enrolled, issuing and widening need it; narrowing and revoking do not", async () => {
  const { asOwner, configured } = await agentsRuntime();
  const device = await enrol(asOwner);
  const { id } = configured;
  expect((await withPasskey(asOwner, device, postAgentKey, { json: { agentId: "scout" } })).status).toBe(201);
  expect((await withPasskey(asOwner, device, patchAgentKey, { id, json: { authority: "operator" } })).status).toBe(200);
  expect((await asOwner(patchAgentKey, { id, json: { authority: "triage" } })).body.authority).toBe("triage");
  const rotated = await withPasskey(asOwner, device, postKeyRotation, { id });
  expect((await asOwner(deleteAgentKey, { id: rotated.body.id })).status).toBe(200);
});

test("a passkey's answer for one key cannot issue a stronger one", async () => {
  const { asOwner } = await agentsRuntime();
  const device = await enrol(asOwner);
  const assertion = device.get((await asOwner(postAgentKey, { json: { agentId: "scout" } })).body.passkey);
  expect((await asOwner(postAgentKey, { json: { agentId: "scout", authority: "operator", assertion } })).status).toBe(
    403,
  );
});

test("an agent's spend is what it paid today and this month", async () => {
  const { pay, clock, find } = await agentsRuntime();
  await pay({ amountUsd: 0.2 });
  clock.advance(DAY);
  await pay({ amountUsd: 0.1 });
  await pay({ payee: "mixer.example", amountUsd: 500 });
  const lastSeenAt = new Date(clock.now()).toISOString();
  expect(await find("research-agent")).toMatchObject({ spentTodayUsd: 0.1, spentThisMonthUsd: 0.3, lastSeenAt });
  expect(await find("ops-agent")).toMatchObject({ spentThisMonthUsd: 0, lastSeenAt: null });
  clock.advance(30 * DAY);
  expect(await find("research-agent")).toMatchObject({ spentTodayUsd: 0, spentThisMonthUsd: 0 });
});

test("a paused agent shows why, and unpausing it takes the passkey", async () => {
  const { asOwner, submit, pay, find } = await agentsRuntime();
  const device = await enrol(asOwner);
  await Promise.all(Array.from({ length: 51 }, () => submit({ amountUsd: 500 })));
  expect(await find("research-agent")).toMatchObject({ pausedAt: expect.any(String), pauseReason: expect.any(String) });
  expect((await withPasskey(asOwner, device, postUnpause, { id: "research-agent" })).status).toBe(200);
  expect((await pay()).status).toBe("approved");
});

test("paging meets every agent once, whether it has a key or only payments", async () => {
  const { asOwner, submit } = await agentsRuntime();
  const names = Array.from({ length: 120 }, (_, n) => `${["a", "Z", "ﬁ", "🤖"][n % 4]}-${n}`);
  await Promise.all(
    names.map((agentId, n) => (n % 3 ? submit({ agentId }) : asOwner(postAgentKey, { json: { agentId } }))),
  );
  const met: string[] = [];
  for (let cursor = ""; cursor !== null;) {
    const { body } = await asOwner(getAgents, { query: `?cursor=${encodeURIComponent(cursor)}` });
    met.push(...body.agents.map(({ agentId }: { agentId: string }) => agentId));
    cursor = body.nextCursor;
  }
  expect(met.filter((name) => names.includes(name)).sort()).toEqual(names.sort());
});
