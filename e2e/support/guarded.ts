import { routeCaller } from "./routes";
import { testRuntime } from "./runtime";

export const TOKENS = {
  owner: "owner-token-for-tests-0123456789",
  viewer: "viewer-token-for-tests-0123456789",
  agent: "agent-key-for-tests-0123456789",
};

export const GUARDED = {
  TRIPWIRE_OWNER_TOKEN: TOKENS.owner,
  TRIPWIRE_VIEWER_TOKEN: TOKENS.viewer,
  TRIPWIRE_AGENT_KEYS: `ops-agent:${TOKENS.agent}`,
};

/** A runtime that asks who is calling, with a stranger's way to call it and the owner's. */
export async function guardedRuntime(env: Record<string, string> = {}) {
  const world = await testRuntime({ env: { ...GUARDED, TRIPWIRE_LOG_LEVEL: "silent", ...env } });
  const { runtime } = world;
  return { ...world, call: routeCaller(runtime), asOwner: routeCaller(runtime, { token: TOKENS.owner }) };
}

export function openDemo(env: Record<string, string> = {}) {
  return guardedRuntime({ TRIPWIRE_OWNER_TOKEN: "", TRIPWIRE_VIEWER_TOKEN: "", ...env });
}
