import { formatBytes } from "@/lib/core/bytes";
import { TripwireError } from "@/lib/core/errors";
import { fingerprintOf, sha256 } from "@/lib/core/json";
import { toUsd } from "@/lib/core/money/usd";
import { foldAgentId, sameAgent } from "@/lib/ladder/agent-id";
import { bodyKeyOf } from "@/lib/ladder/candidate";
import type { IntentFields } from "@/lib/ladder/intent";
import type { Rules } from "@/lib/ladder/rules";
import { submitIntent } from "@/lib/payments/lifecycle";
import { findMandate } from "@/lib/payments/limits/facts";
import type { MerchantResponse } from "@/lib/payments/merchants";
import type { Quote } from "@/lib/payments/rail";
import { answering } from "@/lib/payments/remote-calls";
import { holdsKey, receiveBody, type RequestBody } from "@/lib/payments/request-body";
import type { Payment } from "@/lib/payments/state/payment";
import { findByRequestKey } from "@/lib/payments/state/rows";
import type { Runtime } from "@/lib/runtime/runtime";
import { limited } from "@/lib/system/streams";
import { checkTarget } from "./address";
import { type Admit, withAdmission } from "./admission";
import { askMerchant, type Call, ceilingOf, readOrders } from "./ask-merchant";
import { awaitAnswer, Hold } from "./hand-over";

const MAX_PURPOSE_LENGTH = 500;

export interface Purchase {
  /** Absent when the merchant asked for no payment. */
  payment?: Payment;
  /** The call joined an earlier payment. */
  isRepeat?: boolean;
  /** Absent for a refusal, a wait, or an outcome with no answer to give. Reading it to its end completes the call. */
  response?: MerchantResponse;
  /** Takes that back, where the caller turns out to have hung up with some of the answer unread. */
  onUnread?: () => void;
}

type Requested = Pick<IntentFields, "url" | "method" | "body" | "content" | "mandateId">;

function requestDigestOf(request: Requested): string {
  return fingerprintOf([request.method, request.url, bodyKeyOf(request)]);
}

/** Takes in a call's body, within the limit. A short one goes first, so that all of its call's checks are read together. */
export async function takeBody(runtime: Runtime, call: Call, admit: Admit): Promise<RequestBody> {
  const { url, headers, body } = call;
  if (!call.isShort) await admit();
  checkTarget(url, runtime.privateHosts);
  if (holdsKey(runtime, url.href))
    throw new TripwireError(
      "invalid_request",
      "The address holds one of Tripwire's own keys. Send it as Tripwire-Key.",
    );
  return receiveBody(
    runtime,
    limited(body, runtime.config.limits.maxRequestBytes, () => tooLarge(runtime)),
    headers,
  );
}

export function tooLarge({ config }: Runtime): TripwireError {
  const limit = `the limit of ${formatBytes(config.limits.maxRequestBytes)}`;
  return new TripwireError(
    "too_large",
    `The request body is larger than ${limit}. Send less, or raise TRIPWIRE_MAX_REQUEST_MB.`,
  );
}

/** The ladder judges the quoted price. One above the caller's ceiling is refused by the rule that compares the two. */
async function intentFor(runtime: Runtime, call: Call, quote: Quote, rules: Rules): Promise<IntentFields> {
  const { agentId, url, method, headers, terms } = call;
  const mandate = await findMandate(runtime.db.read, terms.mandateId);
  const ownersTask = mandate && sameAgent(mandate.agentId, agentId) ? mandate.task : rules.agent(agentId).task;
  const priced = quote.state === "priced" ? quote : undefined;
  const stated = terms.maxUsd === undefined ? Infinity : ceilingOf(call, rules);
  const unpriced = quote.state === "unreadable" && !quote.isFinal ? ceilingOf(call, rules) : 0;
  const described = [`${method} ${url.pathname}`, priced?.description].filter(Boolean).join(": ");
  return {
    agentTask: terms.task ?? ownersTask ?? "",
    payee: terms.payee ?? url.hostname,
    payeeName: terms.payeeName ?? url.hostname,
    amountUsd: toUsd(priced ? Math.min(priced.priceMicros, stated) : unpriced),
    category: terms.category ?? "api",
    purpose: terms.purpose ?? [...described].slice(0, MAX_PURPOSE_LENGTH).join(""),
    requestKey: terms.requestKey,
    tags: terms.tags,
    headers,
  };
}

/** The earlier payment under this call's key, if it was for the same request. */
async function earlierByKey(
  runtime: Runtime,
  { agentId, terms }: Call,
  request: Requested,
): Promise<Payment | undefined> {
  const earlier = await findByRequestKey(runtime.db.read, agentId, terms.requestKey ?? "");
  const isSame = earlier && requestDigestOf(earlier.intent) === requestDigestOf(request);
  return isSame && earlier.intent.mandateId === request.mandateId ? earlier : undefined;
}

/** `needsCounting`: the merchant was asked, and no new payment's commit counted that against the rate limit. */
type Outcome = Purchase & { needsCounting: boolean };

/** The payment that a call makes or joins, or the merchant's answer if it asks for none. */
async function pay(
  runtime: Runtime,
  call: Call,
  request: Requested,
  body: RequestBody,
  hold: Hold,
  admit: Admit,
): Promise<Outcome> {
  const { agentId, terms, signal } = call;
  const { fingerprint } = hold;
  const hasKey = terms.requestKey !== undefined;
  // Issued together: on a remote database that makes them one round trip.
  const [ordersAtOnce, byKey, mayJoin] = await Promise.all([
    readOrders(runtime, admit),
    hasKey ? earlierByKey(runtime, call, request) : undefined,
    !hasKey && runtime.calls.mayJoin(fingerprint),
  ]);
  const earlier = mayJoin ? await hold.take(runtime.calls.join(fingerprint, signal)) : byKey;
  if (earlier) return { payment: earlier, isRepeat: true, needsCounting: false };

  const { spool } = body;
  const content = request.content && { bytes: spool.bytes, read: () => spool.read() };
  // Trying to join can take seconds.
  const orders = mayJoin ? await readOrders(runtime, admit) : ordersAtOnce;
  const startedAt = runtime.clock.now();
  const asked = await askMerchant(runtime, call, content, orders);
  if ("response" in asked) return { response: asked.response, needsCounting: true };

  const { quote } = asked;
  const latencyMs = runtime.clock.now() - startedAt;
  const intent = { ...(await intentFor(runtime, call, quote, orders.rules)), ...request };
  const saved =
    content && quote.state !== "refused" ? { ...content, ...(await runtime.bodies.save(spool)) } : undefined;
  const brought = { quote, latencyMs, body: saved, signal, fingerprint: hasKey ? undefined : fingerprint };
  const submitting = submitIntent(runtime, intent, agentId, brought);
  void hold.take(
    submitting.then(
      ({ payment }) => payment,
      () => undefined,
    ),
  );
  const { payment, duplicate } = await submitting;
  return { payment, isRepeat: duplicate, needsCounting: duplicate };
}

/** Makes a call, and pays for it if the merchant asks and the ladder agrees. */
export async function purchase(runtime: Runtime, call: Call): Promise<Purchase> {
  const { agentId, url, method, terms } = call;
  const { hold, remoteCall, needsCounting, ...made } = await withAdmission(
    runtime,
    call,
    async (admit) => {
      await runtime.turnstiles.ask.pass(foldAgentId(agentId), url.hostname);
      const body = await takeBody(runtime, call, admit);
      try {
        const request = { url: url.href, method, mandateId: terms.mandateId, ...(body.spool.bytes > 0 && body.fields) };
        const hold = new Hold(runtime, call, fingerprintOf([foldAgentId(agentId), requestDigestOf(request)]));
        return { hold, remoteCall: body.remoteCall, ...(await pay(runtime, call, request, body, hold, admit)) };
      } finally {
        body.spool.release();
      }
    },
    (outcome) => outcome.needsCounting,
  );
  const { payment } = made;
  if (!payment) return made;
  const onUnread =
    terms.requestKey === undefined ? () => runtime.calls.reopen(hold.fingerprint, payment.id) : undefined;
  try {
    const answer = await awaitAnswer(runtime, call, payment, hold);
    const repeated = remoteCall && answer.payment.intent.content?.sha256 !== sha256(remoteCall.text);
    const response = repeated && answer.response ? answering(remoteCall, answer.response) : answer.response;
    return { ...made, onUnread, ...answer, response };
  } catch (error) {
    hold.end("left");
    throw error;
  }
}
