import { type Approval, bySignIn } from "@/lib/approvals/approval";
import { askApproval } from "@/lib/approvals/ask";
import { messageOf, TripwireError } from "@/lib/core/errors";
import { parseInput } from "@/lib/core/validation";
import type { Person, Principal, Role } from "@/lib/identity/principal";
import { getRuntime } from "@/lib/runtime/current";
import type { Runtime } from "@/lib/runtime/runtime";
import type { z } from "zod";
import { checkDeclaredSize, MAX_BODY_BYTES, parseJsonBody, readBody } from "./body";
import { requestOrigin } from "./guards/client-address";
import { type Access, admit, identify } from "./guards/identify";
import { checkHost, checkSameSite } from "./guards/site";
import { errorReply, JsonReply, type ReplyInit, toResponse, withDefaultHeaders } from "./reply";
import { type ParamsOf, paramsOf, queryOf } from "./url";

type Method = "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
/** Such as `GET /api/receipts/:id`. */
type Endpoint = `${Method} /${string}`;

/** A request that has passed its guards. */
interface Admitted<At, Who extends Access, Body, Query> {
  /** Its body has been read: use `body` or `rawBody`. */
  request: Request;
  runtime: Runtime;
  caller: Who extends Role ? Person : Who extends "agent" ? Principal : undefined;
  body: Body;
  query: Query;
  params: ParamsOf<At>;
  rawBody: Buffer;
}

/** Once a passkey is enrolled, the handler runs only after it has signed for this path, query, body and `terms`. */
interface Loosening<Input> {
  /** What the owner agrees to, as the ledger records it. */
  action: string;
  /** For a route on which only some requests loosen control. */
  when?(input: Input): boolean;
}

/** A route that writes must say whether it moves money or loosens control. */
type Effect<At> = At extends `GET ${string}` ? { loosens?: never } : { loosens: false | object };

export type Definition<At, Who extends Access = Access, Body = unknown, Query = unknown, Terms = unknown> = {
  summary: string;
  access: Who;
  body?: z.ZodType<Body>;
  /** Parses an object of strings. */
  query?: z.ZodType<Query>;
  /** Describes the reply in the OpenAPI document. */
  response?: z.ZodType;
  /** Of a reply that the handler returns as a plain value. 200 unless given. */
  status?: number;
  maxBodyBytes?: number;
  /** The body is not parsed: the handler reads `rawBody`. */
  raw?: boolean;
  /**
   * Reads what the request acts on, and refuses one that cannot succeed before anyone is asked for a passkey. The
   * handler gets the very value that was signed for.
   */
  terms?(input: Admitted<At, Who, Body, Query>): Terms | Promise<Terms>;
  loosens?: false | Loosening<Admitted<At, Who, Body, Query> & { terms: Terms }>;
  /** Returns a `Response`, a value to send as JSON, or nothing for 204. */
  handle(context: Admitted<At, Who, Body, Query> & Granted<Who, Terms>): unknown;
} & Effect<At>;

export type RouteSpec = Definition<Endpoint> & { method: Method; path: string };

interface Granted<Who extends Access, Terms> {
  terms: Terms;
  /** Who stands behind the request, and how they showed it. Only a person can. */
  approval: Who extends Role ? Approval : Approval | undefined;
  /** The scheme, host and port in the browser's address bar. */
  origin(): string;
  /** A reply with its own status or headers. Unlike `Response.json`, it hides secrets. */
  json(value: unknown, init?: ReplyInit): JsonReply;
}

export interface Route {
  (request: Request, nextContext?: unknown): Promise<Response>;
  spec: RouteSpec;
  /** The same, for a caller that already holds the runtime. */
  answer(request: Request, runtime: Runtime): Promise<Response>;
  /** The same without streams, for a caller that has read a body of a permitted size and writes the reply itself. */
  reply(request: Request, runtime: Runtime, bytes?: Buffer): Promise<JsonReply | Response>;
}

const NO_BYTES = Buffer.alloc(0);

function splitAssertion(value: unknown, caller: Principal | undefined): { fields: unknown; assertion?: unknown } {
  if (!caller || caller.role === "agent" || typeof value !== "object" || value === null || !("assertion" in value)) {
    return { fields: value };
  }
  const { assertion, ...fields } = value;
  return { fields, assertion };
}

type Input = Admitted<Endpoint, Access, unknown, unknown>;

/** The cheap refusals come first, and nothing of the body is read for a stranger. */
async function guard(
  spec: RouteSpec,
  request: Request,
  runtime: Runtime,
  bytes: Buffer | undefined,
): Promise<{ input: Input; assertion: unknown }> {
  const { access, maxBodyBytes = MAX_BODY_BYTES } = spec;
  const writes = spec.method !== "GET";
  checkHost(request.headers, runtime.config);
  if (writes) {
    checkSameSite(request.headers, runtime.config);
    checkDeclaredSize(request, maxBodyBytes);
  }
  const caller =
    access === "open" ? undefined : admit(await identify(runtime, request.headers, access), access, writes);
  const params = paramsOf(spec.path, request.url);
  const query = spec.query && parseInput(spec.query, queryOf(request.url, params), "The query");
  const rawBody = writes ? (bytes ?? (await readBody(request, maxBodyBytes))) : NO_BYTES;
  const { fields, assertion } = splitAssertion(writes && !spec.raw ? parseJsonBody(rawBody) : undefined, caller);
  const body = spec.body && !spec.raw ? parseInput(spec.body, fields, "The request") : undefined;
  return { input: { request, runtime, caller, body, query, params, rawBody }, assertion };
}

/** A request that loosens control is refused with a challenge, and its repeat brings the passkey's answer. */
async function approvalOf(
  { method, path, loosens }: RouteSpec,
  input: Input & { terms: unknown },
  assertion: unknown,
): Promise<Approval | undefined> {
  const { request, runtime, caller, params, query, body, terms } = input;
  const person = caller?.role === "agent" ? undefined : caller;
  if (!loosens || loosens.when?.(input) === false) return person && bySignIn(person);
  if (!person) throw new TripwireError("forbidden", "Only the owner can do this.");
  const purpose = { action: loosens.action, binding: { method, path, params, query, body, terms } };
  const origin = requestOrigin(request.headers, runtime.config);
  return askApproval(runtime, { person, purpose, origin, answer: assertion });
}

export function notStarted(error: unknown): Response {
  console.error(messageOf(error));
  const body = { error: "Tripwire could not start. The server's log says why.", code: "unavailable" };
  return withDefaultHeaders(Response.json(body, { status: 503 }));
}

/** An API route with its guards inside it, so that it is as safe called by the launcher as by Next. */
export function route<At extends Endpoint, Who extends Access, Body = undefined, Query = undefined, Terms = undefined>(
  endpoint: At,
  definition: Definition<At, Who, Body, Query, Terms>,
): Route;
export function route(endpoint: Endpoint, definition: Definition<Endpoint>): Route {
  const [method, path] = endpoint.split(" ") as [Method, string];
  const spec = { ...definition, method, path };
  async function reply(request: Request, runtime: Runtime, bytes?: Buffer): Promise<JsonReply | Response> {
    try {
      const { input, assertion } = await guard(spec, request, runtime, bytes);
      const asked = { ...input, terms: await spec.terms?.(input) };
      const approval = await approvalOf(spec, asked, assertion);
      const json = (value: unknown, init?: ReplyInit): JsonReply => new JsonReply(runtime, value, init);
      const origin = (): string => requestOrigin(request.headers, runtime.config);
      const result = await spec.handle({ ...asked, approval, origin, json });
      if (result === undefined) return withDefaultHeaders(new Response(null, { status: 204 }));
      if (result instanceof Response) return withDefaultHeaders(result);
      return result instanceof JsonReply ? result : new JsonReply(runtime, result, { status: spec.status });
    } catch (error) {
      return errorReply(runtime, error, endpoint);
    }
  }
  const answer = (request: Request, runtime: Runtime): Promise<Response> => reply(request, runtime).then(toResponse);
  const serve = (request: Request): Promise<Response> =>
    getRuntime().then((runtime) => answer(request, runtime), notStarted);
  return Object.assign(serve, { spec, answer, reply });
}
