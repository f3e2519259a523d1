import { randomUUID } from "node:crypto";
import { decimal, spentBy } from "./execute.js";
import { fail, ok } from "./program.js";

function shown(books, session) {
  return { ...session, usage: { spent_total: decimal(spentBy(books, session.id)), reserved_total: "0.00" } };
}

export function createSession(books, flags) {
  let delegation;
  try {
    delegation = JSON.parse(flags.delegation);
  } catch {
    return fail(2, "Invalid delegation JSON");
  }
  const { max_amount_per_tx, ttl_seconds } = delegation.payment_policy ?? {};
  if (!delegation.task?.summary || typeof max_amount_per_tx !== "string" || !Number.isInteger(ttl_seconds)) {
    return fail(2, "The delegation needs task.summary, max_amount_per_tx and ttl_seconds");
  }
  if (!flags.separate) return ok({ allowance_available: true });
  if (!flags["no-reuse"] && books.sessions.length > 0) return ok({ reuse_available: true });

  const id = `agent_session_req_${randomUUID()}`;
  const expiresAt = Date.now() + 600_000;
  books.requests.push({ id, state: "pending", delegation, expiresAt, sessionId: `agent_session_${randomUUID()}` });
  return ok({
    status: "human_action_required",
    action: "approve_session",
    request_id: id,
    approval_url: `https://passport.example/agent-session/approve?token=${randomUUID()}`,
    expires_at: new Date(expiresAt).toISOString(),
  });
}

export function sessionStatus(books, flags) {
  const request = books.requests.find(({ id }) => id === flags["request-id"]);
  if (!request) return fail(4, "Request not found");
  if (request.state === "rejected") return fail(3, "Session request was rejected by the user");
  if (request.state === "expired") return fail(3, "Session request expired before approval");
  if (request.state === "pending") {
    return ok({ status: "pending", request_id: request.id, expires_at: new Date(request.expiresAt).toISOString() });
  }
  const session = books.sessions.find(({ id }) => id === request.sessionId);
  books.currentSessionId = session.id;
  return ok({
    request_id: request.id,
    session_id: session.id,
    current_session_id: session.id,
    session: shown(books, session),
  });
}

export function listSessions(books, flags) {
  const sessions = books.sessions.filter(({ status }) => !flags.status || status === flags.status);
  return ok({ sessions: sessions.map((session) => shown(books, session)) });
}
