import { z } from "zod";
import { TripwireError } from "@/lib/core/errors";
import { type Clock, MINUTE, SECOND } from "@/lib/core/time";
import { formatUsd, usdDecimal } from "@/lib/core/money/usd";
import type { StepUp, StepUpAnswer, StepUpRequest, StepUpTicket } from "@/lib/payments/ports";
import { type Cli, MAX_WATCHED } from "./cli";
import { type Answer, fieldsOf, identifier, instant, maybe, problemOf } from "./reply";
import { findActiveSession, sessionSchema } from "./sessions";

const LINK_LIFE_MS = 10 * MINUTE;
const SESSION_LIFE_MS = 15 * MINUTE;
const WATCH_SECONDS = 3;

/** Any "success" here means that Kite found a way to ask nobody. */
const askedSchema = z.object({
  status: z.literal("human_action_required"),
  request_id: identifier,
  approval_url: z.url({ protocol: /^https$/ }).max(2000),
  expires_at: maybe(instant),
});

const approvedSchema = z.object({ request_id: z.string(), session_id: maybe(z.string()), session: sessionSchema });

function delegationFor({ paymentId, payee, amountMicros }: StepUpRequest, routingMicros = 0): string {
  const cap = usdDecimal(amountMicros);
  return JSON.stringify({
    // This is what the owner reads at the passkey prompt, so none of it is the agent's own wording.
    task: { summary: `${formatUsd(amountMicros)} to ${payee}, once (Tripwire ${paymentId})` },
    payment_policy: { max_amount_per_tx: cap, max_total_amount: cap, ttl_seconds: SESSION_LIFE_MS / SECOND },
    // Bridge and swap fees are no part of the price that was checked. To Kite, a cap of zero means no cap.
    routing_enabled: routingMicros > 0,
    ...(routingMicros > 0 && { routing_cost_cap_usd_micros: routingMicros }),
  });
}

function approvalOf(answer: Answer, ticket: StepUpTicket): StepUpAnswer {
  const approved = fieldsOf(approvedSchema, answer);
  if (!approved) return { state: "failed", reason: "Kite reported success without showing an approved session." };
  const { request_id, session_id, session } = approved;
  if (request_id !== ticket.requestId || (session_id ?? session.id) !== session.id) {
    return { state: "failed", reason: "Kite answered about a different request." };
  }
  const caps = session.delegation?.payment_policy;
  if (caps?.max_amount_per_tx !== ticket.amountMicros || caps.max_total_amount !== ticket.amountMicros) {
    return { state: "failed", reason: `The approved session is not capped at ${formatUsd(ticket.amountMicros)}.` };
  }
  if (session.status === "expired") return { state: "expired" };
  if (session.status !== "active") return { state: "failed", reason: "The approved session is no longer active." };
  return { state: "approved", sessionId: session.id };
}

/** What a reply of `session status` says about the owner's answer. */
export function stepUpAnswerOf(answer: Answer, ticket: StepUpTicket, now: number): StepUpAnswer {
  if (answer.state !== "replied") return { state: "pending" };
  const { status, error = "" } = answer.reply;
  if (status === "success" && answer.exitCode === 0) return approvalOf(answer, ticket);
  // These carry no code, and share exit 3 with a lapsed sign-in, which is not the owner's decision.
  if (status === "error" && /rejected by the user/i.test(error)) return { state: "declined" };
  if (status === "expired" || /expired before approval/i.test(error)) return { state: "expired" };
  return { state: status === "pending" && now >= ticket.expiresAt ? "expired" : "pending" };
}

/** An approval that only names its session has its caps read from the list of sessions. */
async function withSession(cli: Cli, answer: Answer): Promise<Answer> {
  const named = fieldsOf(z.object({ session_id: identifier, session: z.null().optional() }), answer);
  if (!named || answer.state !== "replied" || answer.reply.status !== "success") return answer;
  const found = await findActiveSession(cli, "poll", named.session_id);
  if ("problem" in found) return { state: "no_answer", reason: found.problem };
  return { ...answer, reply: { ...answer.reply, session: found.shown } };
}

export function createStepUp(cli: Cli, clock: Clock, pollIntervalMs: number, routingMicros?: number): StepUp {
  let watched = 0;

  /** A short `--wait` for the first few, and one look for the rest: a crowd must not hold a child each. */
  async function askStatus(requestId: string): Promise<Answer> {
    const status = ["session", "status", "--request-id", requestId];
    if (watched >= MAX_WATCHED) return cli.json("kpass", "poll", status);
    watched++;
    return cli
      .json("kpass", "watch", [...status, "--wait", "--timeout", String(WATCH_SECONDS)])
      .finally(() => watched--);
  }

  return {
    name: "Kite passkey",
    mode: "live",
    pollIntervalMs,

    async open(request) {
      const flags = ["--separate", "--no-reuse", "--no-browser", "--delegation", delegationFor(request, routingMicros)];
      const answer = await cli.json("kpass", "ask", ["session", "create", ...flags]);
      const asked = fieldsOf(askedSchema, answer);
      if (!asked) {
        const problem = `Kite gave no https approval link, so nobody was asked. ${problemOf(answer)}`;
        throw new TripwireError("unavailable", `${problem} Run \`tripwire doctor\`.`);
      }
      const now = clock.now();
      return {
        requestId: asked.request_id,
        approvalUrl: asked.approval_url,
        expiresAt: Math.min(asked.expires_at ?? now + LINK_LIFE_MS, now + SESSION_LIFE_MS),
        amountMicros: request.amountMicros,
      };
    },

    async check(ticket) {
      const askedAt = clock.now();
      const answer = await withSession(cli, await askStatus(ticket.requestId));
      return stepUpAnswerOf(answer, ticket, askedAt);
    },
  };
}
