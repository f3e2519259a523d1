import { findAgent } from "@/lib/identity/agent-keys";
import type { Caller } from "@/lib/identity/caller";
import type { Gate } from "@/lib/identity/gate";
import { bearerToken, identify } from "./identify";

/** For a stream to ask as it goes, so that it ends with the session or the key that opened it. */
export async function stillAdmitted(context: { request: Request; runtime: Gate; caller: Caller }): Promise<boolean> {
  const { request, runtime, caller } = context;
  const token = bearerToken(request.headers);
  if (!token) return (await identify(runtime, request.headers)) !== undefined;
  // The owner's and the viewer's tokens change only with a restart.
  return caller.role !== "agent" || typeof (await findAgent(runtime, token)) === "object";
}
