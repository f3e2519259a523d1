import type { z } from "zod";
import type { Caller, Person } from "@/lib/identity/caller";
import { messageOf } from "@/lib/core/errors";
import { parseInput } from "@/lib/core/validation";
import { getRuntime } from "@/lib/runtime/current";
import type { Runtime } from "@/lib/runtime/runtime";
import { checkDeclaredSize, MAX_BODY_BYTES, parseJsonBody, readBody } from "./body";
import { type Access, admit, identify } from "./guards/identify";
import { errorReply, JsonReply, type ReplyInit, toResponse, withDefaultHeaders } from "./reply";
import { checkHost, checkSameSite } from "./guards/site";
import { type ParamsOf, paramsOf, queryOf } from "./url";

export interface RouteSpec {
  method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  /** Such as `/api/receipts/:id`. */
  path: string;
  summary: string;
  access: Access;
  body?: z.ZodType;
  /** Parses an object of strings. */
  query?: z.ZodType;
  /** Describes the reply in the OpenAPI document. */
  response?: z.ZodType;
  /** Of a reply that the handler returns as a plain value. 200 unless given. */
  status?: number;
  maxBodyBytes?: number;
  /** The body is not parsed: the handler reads `rawBody`. */
  raw?: boolean;
}

interface CallerBy {
  open: undefined;
  agent: Caller;
  viewer: Person;
  owner: { role: "owner" };
}

type Parsed<Spec, Part extends string> = Spec extends Record<Part, z.ZodType> ? z.output<Spec[Part]> : undefined;

export interface RouteContext<Spec extends RouteSpec = RouteSpec> {
  /** Its body has been read: use `body` or `rawBody`. */
  request: Request;
  runtime: Runtime;
  caller: CallerBy[Spec["access"]];
  body: Parsed<Spec, "body">;
  query: Parsed<Spec, "query">;
  params: ParamsOf<Spec["path"]>;
  rawBody: Buffer;
  /** The passkey's answer, taken out of the owner's JSON body for `confirmOwner`. */
  assertion: unknown;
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

function splitAssertion(value: unknown, caller: Caller | undefined): { fields: unknown; assertion?: unknown } {
  if (caller?.role !== "owner" || typeof value !== "object" || value === null || !("assertion" in value)) {
    return { fields: value };
  }
  const { assertion, ...fields } = value;
  return { fields, assertion };
}

/** The cheap refusals come first, and nothing of the body is read for a stranger. */
async function guard<Spec extends RouteSpec>(
  spec: Spec,
  request: Request,
  runtime: Runtime,
  bytes: Buffer | undefined,
): Promise<RouteContext<Spec>> {
  const { access, maxBodyBytes = MAX_BODY_BYTES } = spec;
  const writes = spec.method !== "GET";
  checkHost(request.headers, runtime.config);
  if (writes) {
    checkSameSite(request.headers, runtime.config);
    checkDeclaredSize(request, maxBodyBytes);
  }
  const caller = access === "open" ? undefined : admit(await identify(runtime, request.headers), access, writes);
  const params = paramsOf(spec.path, request.url);
  const query = spec.query && parseInput(spec.query, queryOf(request.url, params), "The query");
  const rawBody = writes ? (bytes ?? (await readBody(request, maxBodyBytes))) : NO_BYTES;
  const { fields, assertion } = splitAssertion(writes && !spec.raw ? parseJsonBody(rawBody) : undefined, caller);
  const body = spec.body && !spec.raw ? parseInput(spec.body, fields, "The request") : undefined;
  const json = (value: unknown, init?: ReplyInit): JsonReply => new JsonReply(runtime, value, init);
  return { request, runtime, caller, body, query, params, rawBody, assertion, json } as RouteContext<Spec>;
}

function notStarted(error: unknown): Response {
  console.error(messageOf(error));
  const body = { error: "Tripwire could not start. The server's log says why.", code: "unavailable" };
  return withDefaultHeaders(Response.json(body, { status: 503 }));
}

/**
 * An API route with its guards inside it, so that it is as safe called by the launcher as by Next. The handler
 * returns a `Response`, a value to send as JSON, or nothing for 204.
 */
export function route<const Spec extends RouteSpec>(
  spec: Spec,
  handler: (context: RouteContext<Spec>) => unknown,
): Route {
  async function reply(request: Request, runtime: Runtime, bytes?: Buffer): Promise<JsonReply | Response> {
    try {
      const result = await handler(await guard(spec, request, runtime, bytes));
      if (result === undefined) return withDefaultHeaders(new Response(null, { status: 204 }));
      if (result instanceof Response) return withDefaultHeaders(result);
      return result instanceof JsonReply ? result : new JsonReply(runtime, result, { status: spec.status });
    } catch (error) {
      return errorReply(runtime, error, `${spec.method} ${spec.path}`);
    }
  }
  const answer = (request: Request, runtime: Runtime): Promise<Response> => reply(request, runtime).then(toResponse);
  const handle = (request: Request): Promise<Response> =>
    getRuntime().then((runtime) => answer(request, runtime), notStarted);
  return Object.assign(handle, { spec, answer, reply });
}
