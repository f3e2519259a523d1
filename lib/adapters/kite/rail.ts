import { jsonOrUndefined } from "@/lib/core/json";
import { type Clock, MINUTE, SECOND } from "@/lib/core/time";
import type { LookupContext, Order, PricedQuote, Quote, Rail, RailOutcome } from "@/lib/payments/rail";
import type { Log } from "@/lib/system/log";
import { z } from "zod";
import { ownCharge, readCharges } from "./activity";
import { createCache } from "./cache";
import { type Cli, type LaneName, LONGEST_PAYMENT_MS } from "./cli";
import {
  asksOnePrice,
  bodyArgument,
  buildExecuteRequest,
  type ExecuteRequest,
  executeRequestSchema,
  type PayFrom,
} from "./execute-request";
import { outcomeOf } from "./outcome";
import { identifier } from "./reply";
import { findActiveSession } from "./sessions";

const CLOCK_SKEW_MS = MINUTE;
const CALL_LANDS_WITHIN_MS = LONGEST_PAYMENT_MS + MINUTE;
const MIN_SECRET_LENGTH = 8;

export interface RailOptions {
  payFrom: PayFrom;
  /** The merchant price check. */
  quote(order: Order): Promise<Quote>;
  clock: Clock;
  log: Log;
}

/** Whether this kpass takes `--amount`. Undefined when it could not be asked. */
export async function canPinPrice(cli: Cli, lane: LaneName): Promise<boolean | undefined> {
  const help = await cli.text("kpass", lane, ["session", "execute", "--help"]);
  return help.state === "exited" && help.exitCode === 0 ? /(?:^|\s)--amount(?![\w-])/.test(help.stdout) : undefined;
}

/** `--amount` is an exact price and not a ceiling, so it would refuse a cheaper offer that Kite might pick. */
function pinned(quote: PricedQuote, hasFlag: boolean): PricedQuote {
  const obstacle = hasFlag ? "the offers are not all at one exact price" : "this kpass has no --amount";
  const binding = hasFlag && asksOnePrice(quote);
  const note = binding ? "yes, with --amount" : `no: ${obstacle}, so the charge is compared afterwards`;
  return { ...quote, binding, summary: { ...quote.summary, pinned: note } };
}

/** kpass may quote its own arguments in a complaint, and the agent's headers often hold a key. */
function withoutHeaderValues(outcome: RailOutcome, { args }: ExecuteRequest): RailOutcome {
  const headers = z.record(z.string(), z.string()).safeParse(jsonOrUndefined(args[args.indexOf("--headers") + 1])).data;
  const secrets = Object.values(headers ?? {})
    .flatMap((value) => [value, ...value.split(/\s+/)])
    .filter((value) => value.length >= MIN_SECRET_LENGTH);
  const hide = (text?: string): string | undefined =>
    text && secrets.reduce((shown, secret) => shown.replaceAll(secret, "[hidden]"), text);
  return { ...outcome, error: hide(outcome.error), userMessage: hide(outcome.userMessage) };
}

/** Kite promises one charge a key only for the allowance, and a session's cap may have room for two. */
async function reasonNotToRepeat(cli: Cli, request: ExecuteRequest): Promise<string | undefined> {
  const { steppedUp, onePrice, sessionId, url, preparedAt } = request;
  if (sessionId === undefined) return undefined;
  if (!steppedUp) {
    const since = preparedAt - CLOCK_SKEW_MS;
    const charges = await readCharges(cli, "assist", since);
    if ("problem" in charges) return `Kite's activity could not be read. ${charges.problem}`;
    const charged = charges.some((charge) => charge.url === url && charge.at >= since);
    return charged ? "Kite's activity shows a charge to this URL that may be this one." : undefined;
  }
  const found = await findActiveSession(cli, "assist", sessionId);
  const usage = "problem" in found ? undefined : found.session?.usage;
  if (!usage) return onePrice ? undefined : "Kite does not show the step-up session as active and unspent.";
  return usage.spent_total + (usage.reserved_total ?? 0) > 0
    ? "The step-up session has already been spent from."
    : undefined;
}

/** Only an error code settles a held payment: "success" here may just mean that the question was understood. */
async function heldResult(cli: Cli, paymentId: string): Promise<RailOutcome> {
  const args = ["session", "updates", "--payment-id", paymentId, "--wait", "--timeout", "5s"];
  const answer = await cli.json("kpass", "lookup", args);
  if (answer.state !== "replied") return { state: "held", paymentId };
  const outcome = answer.reply.status === "error" ? outcomeOf(answer, "repeat") : undefined;
  if (outcome?.state === "paid" || outcome?.state === "not_paid") return { ...outcome, paymentId };
  return { state: "held", paymentId, userMessage: answer.reply.user_message };
}

async function lookUp(cli: Cli, request: ExecuteRequest, context: LookupContext): Promise<RailOutcome> {
  const heldId = identifier.safeParse(context.evidence.paymentId).data;
  const open: RailOutcome = heldId === undefined ? { state: "unknown" } : await heldResult(cli, heldId);
  if (open.state === "paid" || open.state === "not_paid") return open;

  const span = { startsAt: context.firstSentAt - CLOCK_SKEW_MS, endsAt: context.firstSentAt + CALL_LANDS_WITHIN_MS };
  const charges = await readCharges(cli, "lookup", span.startsAt);
  const charge = "problem" in charges ? undefined : ownCharge(charges, request, span, context);
  if (!charge) return open;
  const { amountMicros, txHash, chain } = charge;
  return { state: "paid", amountMicros, txHash, ref: txHash, chain, sessionId: request.sessionId };
}

/** Fills in a hash that the reply left out. The payment is paid whether or not this finds one. */
async function withHash(cli: Cli, request: ExecuteRequest, paid: RailOutcome, sentAt: number): Promise<RailOutcome> {
  const span = { startsAt: Math.floor(sentAt / SECOND) * SECOND, endsAt: Infinity };
  const charges = await readCharges(cli, "assist", span.startsAt);
  const charge =
    "problem" in charges ? undefined : ownCharge(charges, request, span, { evidence: {}, otherPayments: [] });
  return charge ? { ...paid, txHash: charge.txHash, chain: paid.chain ?? charge.chain } : paid;
}

export function createRail(cli: Cli, { payFrom, quote, clock, log }: RailOptions): Rail {
  const pinning = createCache<boolean | undefined>(clock, (known) => (known === undefined ? 0 : 10 * MINUTE));

  return {
    name: "Kite",
    mode: "live",
    // A repeat on a session is not promised to be free, so it is the owner's call.
    resendIsSafe: false,

    async quote(order) {
      const [quoted, hasFlag = false] = await Promise.all([
        quote(order),
        pinning("--amount", () => canPinPrice(cli, "assist")),
      ]);
      const body = order.request && quoted.state !== "free" ? await bodyArgument(order.request) : {};
      if ("problem" in body)
        return { state: "refused", finding: { code: "rail_not_configured", reason: body.problem } };
      return quoted.state === "priced" ? pinned(quoted, hasFlag) : quoted;
    },

    async prepare(clearance) {
      const request = await buildExecuteRequest(clearance, payFrom, clock.now());
      if ("problem" in request) return { state: "refused", error: request.problem };
      return {
        state: "ready",
        sign: () => ({ request, callLandsWithinMs: CALL_LANDS_WITHIN_MS, sessionId: request.sessionId }),
      };
    },

    async send(prepared, attempt) {
      const request = executeRequestSchema.parse(prepared.request);
      const { sessionId } = request;
      const reason = attempt === "repeat" ? await reasonNotToRepeat(cli, request) : undefined;
      if (reason) return { state: "unknown", sessionId, error: `${reason} The payment was not sent again.` };

      const sentAt = clock.now();
      const answer = await cli.json("kpass", "pay", request.args, new URL(request.url).host);
      const outcome = { sessionId, ...withoutHeaderValues(outcomeOf(answer, attempt, sessionId), request) };
      const { state, errorCode, error } = outcome;
      if (error !== undefined) log.warn({ state, errorCode, error, attempt }, "Kite did not report a clean payment");
      const lacksHash = outcome.state === "paid" && outcome.amountMicros !== 0 && outcome.txHash === undefined;
      return lacksHash && attempt === "first" ? withHash(cli, request, outcome, sentAt) : outcome;
    },

    lookup: async (prepared, context) => lookUp(cli, executeRequestSchema.parse(prepared.request), context),
  };
}
