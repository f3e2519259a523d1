import { expect, test } from "vitest";
import { guardedRuntime, openDemo, TOKENS } from "@/e2e/support/guarded";
import { createAgentKey, findAgent, listAgentKeys, revokeAgentKey } from "@/lib/identity/agent-keys";
import { MINUTE } from "@/lib/core/time";
import { verifyLedger } from "@/lib/reports/verify";
import { idleReset } from "./idle-reset";

const PUBLIC = { TRIPWIRE_PUBLIC_DEMO: "1" };
const GRANT = { agentId: "visitor", authority: null };

test("an idle public demo forgets the keys that a visitor made, and those that one revoked", async () => {
  const { runtime, clock } = await openDemo(PUBLIC);
  const before = await listAgentKeys(runtime);
  for (const { id } of before) await revokeAgentKey(runtime, id, "owner");
  const { key } = await createAgentKey(runtime, GRANT, "owner");
  clock.advance(MINUTE);
  await idleReset(runtime, MINUTE).run();
  expect(await findAgent(runtime, key)).toBeUndefined();
  expect(await findAgent(runtime, TOKENS.agent)).toMatchObject({ agentId: "ops-agent" });
  expect(await listAgentKeys(runtime)).toEqual(before);
  expect(await verifyLedger(runtime)).toMatchObject({ ok: true });
});

test("with an owner token the keys are the owner's, and stay", async () => {
  const { runtime, clock } = await guardedRuntime(PUBLIC);
  const { key } = await createAgentKey(runtime, GRANT, "owner");
  clock.advance(MINUTE);
  await idleReset(runtime, MINUTE).run();
  expect(await findAgent(runtime, key)).toMatchObject({ agentId: "visitor" });
});
