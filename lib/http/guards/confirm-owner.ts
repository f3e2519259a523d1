import type { Caller } from "@/lib/identity/caller";
import type { Purpose } from "@/lib/identity/challenges";
import { type Confirmation, confirmWithPasskey } from "@/lib/identity/confirmation";
import type { Gate } from "@/lib/identity/gate";
import { requestOrigin } from "./client-address";
import { admit } from "./identify";

interface OwnerContext {
  request: Request;
  runtime: Gate;
  caller: Caller;
  assertion: unknown;
}

/**
 * Call before anything that loosens control, and outside any write. Once a passkey is enrolled, the first request is
 * refused with a challenge and the second brings its answer. `binding` holds all that the owner is agreeing to: if
 * it differs between the two, the answer is void.
 */
export async function confirmOwner(context: OwnerContext, { action, binding }: Purpose): Promise<Confirmation> {
  const { request, runtime, caller, assertion } = context;
  admit(caller, "owner", true);
  const origin = requestOrigin(request.headers, runtime.config);
  return confirmWithPasskey(runtime, { action, binding, assertion, origin });
}
