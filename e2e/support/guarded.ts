import { routeCaller } from "./routes";
import { testRuntime } from "./runtime";
import { GUARDED, TOKENS } from "./tokens";

export { TOKENS };

/** A runtime that asks who is calling, with a stranger's way to call it and the owner's. */
export async function guardedRuntime(env: Record<string, string> = {}) {
  const world = await testRuntime({ env: { ...GUARDED, TRIPWIRE_LOG_LEVEL: "silent", ...env } });
  const { runtime } = world;
  return { ...world, call: routeCaller(runtime), asOwner: routeCaller(runtime, { token: TOKENS.owner }) };
}

export function openDemo(env: Record<string, string> = {}) {
  return guardedRuntime({ TRIPWIRE_OWNER_TOKEN: "", TRIPWIRE_VIEWER_TOKEN: "", ...env });
}
