import { isTripwireError } from "@/lib/core/errors";
import { authenticateAgent } from "@/lib/identity/agent-keys";
import { findPerson } from "@/lib/identity/people";
import type { Principal } from "@/lib/identity/principal";
import type { Gate } from "@/lib/identity/gate";
import { bearerToken, identify } from "./identify";

/** For a stream to ask as it goes, so that it ends with the session, the role or the key that opened it. */
export async function stillAdmitted(context: { request: Request; runtime: Gate; caller: Principal }): Promise<boolean> {
  const { request, runtime, caller } = context;
  const token = bearerToken(request.headers);
  if (!token) return (await identify(runtime, request.headers, caller.role))?.role === caller.role;
  // The owner's and the viewer's tokens change only with a restart.
  if (caller.role !== "agent") return (await findPerson(runtime.db.read, caller.id))?.role === caller.role;
  try {
    await authenticateAgent(runtime, token);
    return true;
  } catch (error) {
    if (isTripwireError(error) && error.code === "unauthorized") return false;
    throw error;
  }
}
