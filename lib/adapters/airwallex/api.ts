import { z } from "zod";
import { retryAfterMs } from "@/lib/adapters/service-call";
import { isTripwireError, messageOf, TripwireError } from "@/lib/core/errors";
import { jsonOrUndefined } from "@/lib/core/json";
import { retry } from "@/lib/core/retry";
import { type Clock, MINUTE, SECOND } from "@/lib/core/time";
import type { SendGate, Sent } from "@/lib/payouts/bank";
import { API_VERSION, type Transport, unavailable, type WireReply, type WireRequest } from "./transport";
import { errorSchema, timeSchema } from "./wire";

export interface ApiOptions {
  transport: Transport;
  clientId: string;
  apiKey: string;
  /** For a key that spans several accounts. */
  loginAs?: string;
  clock: Clock;
  wait?: (ms: number) => Promise<unknown>;
}

type Paging = "cursor" | "numbered";
type Query = WireRequest["query"];
type Call = Pick<WireRequest, "method" | "path" | "body"> & { query?: Query };

const RENEW_EARLY_MS = 3 * MINUTE;
const RATE_LIMIT_RETRIES = 5;
const LONGEST_WAIT_MS = 30 * SECOND;
const MAX_PAGES = 200;
const MAX_FIELDS_NAMED = 5;

/** Answered with a 400, yet the request exists or still may. */
const INCONCLUSIVE = ["duplicate_request_id", "request_id_duplicate", "service_unavailable", "operation_failed"];

const loginSchema = z.object({ token: z.string().min(1), expires_at: timeSchema });
const pageSchema = z.object({
  items: z.array(z.unknown()),
  page_after: z.string().nullish(),
  has_more: z.boolean().nullish(),
});

function errorOf(reply: WireReply): z.output<typeof errorSchema> | undefined {
  const error = errorSchema.safeParse(jsonOrUndefined(reply.text)).data;
  // The sandbox reports its conversion cap with the real code in the message.
  return error?.code === "validation_error" && /^\w{1,48}$/.test(error.message)
    ? { ...error, code: error.message }
    : error;
}

function describeFields({ details }: z.output<typeof errorSchema>): string {
  return details.errors
    .slice(0, MAX_FIELDS_NAMED)
    .map(({ source, fault }) => `${source} ${fault}`)
    .join(", ");
}

function describe(reply: WireReply): string {
  return `${reply.status} ${errorOf(reply)?.code ?? "with no error code"}`;
}

function parse<Value>(schema: z.ZodType<Value>, value: unknown, path: string): Value {
  try {
    return schema.parse(value);
  } catch {
    throw unavailable(`sent a reply to ${path} that could not be read`);
  }
}

/** Airwallex's conventions: the login, rate limits, both styles of paging, and what an error proves. */
export class AirwallexApi {
  private session: { token: string; renewAt: number } | undefined;
  private loggingIn: Promise<string> | undefined;

  constructor(private readonly options: ApiOptions) {}

  async get<Value>(path: string, query: Query, schema: z.ZodType<Value>): Promise<Value> {
    return this.valueOf(await this.exchange({ method: "GET", path, query }), path, schema);
  }

  async post<Value>(path: string, body: unknown, schema: z.ZodType<Value>): Promise<Value> {
    return this.valueOf(await this.exchange({ method: "POST", path, body }), path, schema);
  }

  async find<Value>(path: string, schema: z.ZodType<Value>): Promise<Value | undefined> {
    const reply = await this.exchange({ method: "GET", path });
    return reply.status === 404 && errorOf(reply) ? undefined : this.valueOf(reply, path, schema);
  }

  /** Reads every page. On a cursor, the first `page=0` also lifts the default limit of 30 days. */
  async list<Item>(path: string, query: Query, schema: z.ZodType<Item>, paging: Paging): Promise<Item[]> {
    const items: Item[] = [];
    let cursor: string | null | undefined = "0";
    for (let number = 0; number < MAX_PAGES; number++) {
      const position: Query = paging === "cursor" ? { page: cursor } : { page_num: String(number) };
      const page = await this.get(path, { ...query, ...position }, pageSchema);
      items.push(...page.items.map((item) => parse(schema, item, path)));
      cursor = paging === "cursor" ? page.page_after : page.has_more ? "0" : undefined;
      if (!cursor) return items;
    }
    throw unavailable(`has more than ${MAX_PAGES} pages of ${path}`);
  }

  /** A call that moves money. It is repeated only after a 401 or a 429, which prove that it did nothing. */
  async send<Created>(path: string, body: unknown, schema: z.ZodType<Created>, gate: SendGate): Promise<Sent<Created>> {
    let inFlight = false;
    const gated: Transport = async (request) => {
      if (!(await gate())) throw new TripwireError("wrong_state", "it was held back");
      inFlight = true;
      const reply = await this.options.transport(request);
      inFlight = reply.status !== 401 && reply.status !== 429;
      return reply;
    };
    try {
      const reply = await this.exchange({ method: "POST", path, body }, gated);
      if (!inFlight) return { state: "not_sent", reason: `Airwallex answered ${describe(reply)}` };
      const error = errorOf(reply);
      const isRefusal = reply.status >= 400 && reply.status < 500 && reply.status !== 408 && reply.status !== 409;
      const isRepeat = error?.source === "request_id" || /used in the past/i.test(error?.message ?? "");
      if (error && isRefusal && !isRepeat && !INCONCLUSIVE.includes(error.code)) {
        return { state: "refused", code: error.code, detail: describeFields(error) || undefined };
      }
      return { state: "created", created: this.valueOf(reply, path, schema) };
    } catch (error) {
      return { state: inFlight ? "unknown" : "not_sent", reason: messageOf(error) };
    }
  }

  private valueOf<Value>(reply: WireReply, path: string, schema: z.ZodType<Value>): Value {
    const error = reply.status === 400 ? errorOf(reply) : undefined;
    if (error?.details.errors.length) {
      const issues = error.details.errors.map(({ source, fault }) => ({ path: source, message: fault }));
      const message = `Airwallex answered ${describe(reply)} to ${path}: ${describeFields(error)}.`;
      throw new TripwireError("unavailable", message, { issues });
    }
    if (reply.status < 200 || reply.status > 299) throw unavailable(`answered ${describe(reply)} to ${path}`);
    return parse(schema, jsonOrUndefined(reply.text), path);
  }

  private async exchange({ query = {}, ...call }: Call, transport = this.options.transport): Promise<WireReply> {
    let token = await this.token();
    const attempt = (): Promise<WireReply> =>
      this.patiently(transport, { ...call, query, headers: { authorization: `Bearer ${token}` } });
    const reply = await attempt();
    if (reply.status !== 401) return reply;
    if (this.session?.token === token) this.session = undefined;
    token = await this.token();
    return attempt();
  }

  private patiently(transport: Transport, request: WireRequest): Promise<WireReply> {
    const headers = { ...request.headers, "x-api-version": API_VERSION };
    const once = (): Promise<WireReply> =>
      transport({ ...request, headers }).catch((error: unknown) => {
        throw isTripwireError(error) ? error : unavailable(`could not be reached (${messageOf(error)})`);
      });
    return retry(once, {
      retries: RATE_LIMIT_RETRIES,
      pauseMs: SECOND,
      maxPauseMs: LONGEST_WAIT_MS,
      jitter: true,
      wait: this.options.wait,
      ifError: () => false,
      ifResult: ({ status, retryAfter }) => status === 429 && Math.min(retryAfterMs(retryAfter), LONGEST_WAIT_MS),
    });
  }

  private async token(): Promise<string> {
    if (this.session && this.options.clock.now() < this.session.renewAt) return this.session.token;
    this.loggingIn ??= this.logIn().finally(() => (this.loggingIn = undefined));
    return this.loggingIn;
  }

  private async logIn(): Promise<string> {
    const { clientId, apiKey, loginAs, transport } = this.options;
    const headers = { "x-client-id": clientId, "x-api-key": apiKey, ...(loginAs && { "x-login-as": loginAs }) };
    const path = "/authentication/login";
    const reply = await this.patiently(transport, { method: "POST", path, query: {}, headers });
    if (reply.status === 401 || reply.status === 403) {
      throw unavailable("refused the login", "Check AWX_CLIENT_ID and AWX_API_KEY, and that AWX_BASE_URL is theirs.");
    }
    const { token, expires_at } = this.valueOf(reply, path, loginSchema);
    this.session = { token, renewAt: expires_at - RENEW_EARLY_MS };
    return token;
  }
}
