import { postEnrolmentOptions, postInvitation, postPasskey } from "@/lib/http/routes/passkeys";
import type { Route } from "@/lib/http/route";
import type { Runtime } from "@/lib/runtime/runtime";
import { type SoftwareAuthenticator, softwareAuthenticator } from "./authenticator";

export const ORIGIN = "http://localhost:8787";

export interface Call {
  /** Fills the path's first parameter. */
  id?: string;
  query?: string;
  json?: unknown;
  body?: BodyInit;
  token?: string;
  headers?: Record<string, string>;
}

/** Calls routes in process, through all their guards, with `defaults` under each call. */
export function routeCaller(runtime: Runtime, defaults: Call = {}) {
  return async (route: Route, call: Call = {}) => {
    const { id = "", query = "", json, body = JSON.stringify(json), token } = { ...defaults, ...call };
    const headers = {
      host: new URL(ORIGIN).host,
      ...(token && { authorization: `Bearer ${token}` }),
      ...defaults.headers,
      ...call.headers,
    };
    const url = ORIGIN + route.spec.path.replace(/:\w+/, encodeURIComponent(id)) + query;
    const init = { method: route.spec.method, headers, body, duplex: "half" };
    const response = await route.answer(new Request(url, init), runtime);
    const text = await response.text();
    return { status: response.status, headers: response.headers, body: text ? JSON.parse(text) : undefined };
  };
}

export type RouteCaller = ReturnType<typeof routeCaller>;

/** Makes the call, answers the passkey challenge that it must meet, and makes it again. */
export async function withPasskey(call: RouteCaller, device: SoftwareAuthenticator, route: Route, options: Call = {}) {
  const { body } = await call(route, options);
  if (!body?.passkey) throw new Error(`${route.spec.path} did not ask for a passkey: ${JSON.stringify(body)}`);
  return call(route, { ...options, json: { ...(options.json as object), assertion: device.get(body.passkey) } });
}

/** Enrols a new passkey. Any after the first needs one that is there, as `agreeing`. */
export async function enrol(call: RouteCaller, agreeing?: SoftwareAuthenticator, origin = ORIGIN) {
  const { invitation } = (await (agreeing ? withPasskey(call, agreeing, postInvitation) : call(postInvitation))).body;
  const device = softwareAuthenticator(origin);
  const headers = { host: new URL(origin).host };
  const options = await call(postEnrolmentOptions, { headers, json: { invitation } });
  const json = { invitation, name: "Test phone", credential: device.create(options.body) };
  const { status, body } = await call(postPasskey, { headers, json });
  if (status !== 201) throw new Error(`Enrolment failed: ${body.error}`);
  return device;
}
