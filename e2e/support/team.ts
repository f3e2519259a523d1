import type { Route } from "@/lib/http/route";
import { stepUp } from "@/lib/http/routes/decisions";
import { postJoin, postJoinOptions } from "@/lib/http/routes/passkeys";
import { postPerson } from "@/lib/http/routes/people";
import { postPolicyApply, postPolicyPreview } from "@/lib/http/routes/policy";
import type { Role } from "@/lib/identity/principal";
import type { Runtime } from "@/lib/runtime/runtime";
import { type SoftwareAuthenticator, softwareAuthenticator } from "./authenticator";
import { type Call, enrol, ORIGIN, routeCaller, type RouteCaller } from "./routes";
import { GUARDED, TOKENS } from "./tokens";

export const TEAM_ENV = { ...GUARDED, TRIPWIRE_LOG_LEVEL: "silent" };

/** No rule but a quorum stops a payment under this policy. */
export const ROOMY = { allowanceUsd: 1e6, perPaymentCapUsd: 1e5, tier1MinUsd: 1e6, tier2MinUsd: 1e6, autoPause: false };

/** Someone signed in, with a device that answers whatever challenge a request meets. */
export function member(id: string, call: RouteCaller, device: SoftwareAuthenticator) {
  async function signed(route: Route, options: Call = {}): Promise<Call> {
    const { body } = await call(route, options);
    return { ...options, json: { ...(options.json as object), assertion: device.get(body.passkey) } };
  }
  async function send(route: Route, options: Call = {}) {
    const reply = await call(route, options);
    if (!reply.body?.passkey) return reply;
    return call(route, {
      ...options,
      json: { ...(options.json as object), assertion: device.get(reply.body.passkey) },
    });
  }
  const approve = (id: string, fields: object = {}) => send(stepUp, { id, json: { answer: "approved", ...fields } });
  return { id, call, device, signed, send, approve };
}

export const invitationIn = (url: string) => new URL(url).searchParams.get("invitation")!;

export const cookieIn = (headers: Headers) => ({ cookie: headers.get("set-cookie")!.split(";")[0]! });

/** The first owner with a passkey, and the ways to gather people round them. */
export async function teamOn(runtime: Runtime) {
  const stranger = routeCaller(runtime);
  const asOwner = routeCaller(runtime, { token: TOKENS.owner });
  const owner = member("owner", asOwner, await enrol(asOwner));

  async function join(inviteUrl: string) {
    const [invitation, device] = [invitationIn(inviteUrl), softwareAuthenticator(ORIGIN)];
    const options = await stranger(postJoinOptions, { json: { invitation } });
    if (options.status !== 200) throw new Error(options.body.error);
    const json = { invitation, name: "Phone", credential: device.create(options.body) };
    const { body, headers } = await stranger(postJoin, { json });
    const session = { headers: cookieIn(headers) };
    return { ...member(body.id, routeCaller(runtime, session), device), ...session };
  }

  const invite = async (name: string, role: Role, limitUsd?: number): Promise<{ id: string; inviteUrl: string }> =>
    (await owner.send(postPerson, { json: { name, role, limitUsd } })).body;
  const add = async (...post: Parameters<typeof invite>) => join((await invite(...post)).inviteUrl);

  async function apply(request: object) {
    const { id } = (await owner.send(postPolicyPreview, { json: request })).body;
    return owner.send(postPolicyApply, { json: { id } });
  }
  const policy = async () => (await runtime.rules.read(runtime.db.read)).policy;
  const setApprovals = async (approvals: object[]) => apply({ policy: { ...(await policy()), approvals } });

  return { stranger, owner, join, invite, add, apply, policy, setApprovals };
}
