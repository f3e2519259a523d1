import { expect, test } from "vitest";
import { guardedRuntime, TOKENS } from "@/e2e/support/guarded";
import { anIntent } from "@/e2e/support/intents";
import { enrol, withPasskey } from "@/e2e/support/routes";
import { submit } from "./intents";

test("once a passkey is enrolled, the owner token alone cannot pay as an agent of its choice", async () => {
  const { asOwner, call } = await guardedRuntime();
  const json = anIntent({ agentId: "made-up" });
  expect((await asOwner(submit, { json })).status).toBe(202);
  const device = await enrol(asOwner);
  expect((await asOwner(submit, { json })).status).toBe(403);
  expect((await withPasskey(asOwner, device, submit, { json })).status).toBe(202);
  expect((await call(submit, { json, token: TOKENS.agent })).status).toBe(202);
});
