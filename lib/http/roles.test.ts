import { expect, test, vi } from "vitest";
import { ORIGIN } from "@/e2e/support/routes";
import { testRuntime } from "@/e2e/support/runtime";
import { TEAM_ENV, teamOn } from "@/e2e/support/team";
import { TOKENS } from "@/e2e/support/tokens";
import { ROUTES } from "./router";
import type { Route } from "./route";

/*
 * Who may call each route is written here from what the route does, and never read from its `access`. A new route
 * fails the first test until it has a line.
 */

// Only who gets in is asked here, which is not worth a replay of six weeks.
vi.mock("@/lib/demo/replay/in-force", () => ({ replayInForce: () => ({}) }));

const CALLERS = ["nobody", "agent", "viewer token", "viewer", "operator", "approver", "owner", "owner token"] as const;
type Caller = (typeof CALLERS)[number];

const from = (least: Caller): Caller[] => CALLERS.slice(CALLERS.indexOf(least));
const lines = (text: string): string[] => text.trim().split(/\s*[,\n]\s*/);
const onIncident = (method: string, actions: string): string[] =>
  lines(actions).map((action) => `${method} /api/payouts/incidents/:id/${action}`);

const TABLE: [admitted: Caller[], routes: string[]][] = [
  [
    from("nobody"),
    // Some ask for a proof of their own: an invitation, a passkey, the bank's signature or the scheduler's secret.
    lines(`
      GET /api/health, GET /api/ready, GET /api/tick, GET /.well-known/jwks.json, POST /api/webhooks/airwallex
      GET /api/session, POST /api/login, POST /api/login/options, POST /api/login/passkey, POST /api/logout
      POST /api/join, POST /api/join/options`),
  ],
  [
    from("agent"),
    lines(`
      GET /api/agent/policy, GET /api/events
      GET /api/receipts, GET /api/receipts/:id, GET /api/receipts/:id/proof, GET /api/receipts/:id/response`),
  ],
  [
    ["agent", ...from("owner")],
    lines("POST /api/intents, POST /api/mcp, POST /api/quote, POST /api/receipts/:id/cancel"),
  ],
  [
    from("viewer token"),
    [
      ...lines(`
        GET /api/state, GET /api/metrics, GET /api/agents, GET /api/lessons, GET /api/mandates, GET /api/people, GET /api/proposals
        GET /api/policy, GET /api/policy/versions, GET /api/replay, GET /api/wallet, GET /api/wallet/transfers
        GET /api/ledger/verify, GET /api/ledger/proof, GET /api/statements/:month/proof
        GET /api/payouts, GET /api/payouts/suppliers, GET /api/payouts/agent/run, GET /api/payouts/incidents/:id
        GET /api/alert-channels, PATCH /api/alert-channels/:id, DELETE /api/alert-channels/:id
        POST /api/alert-channels/:id/test`),
      ...onIncident("GET", "certificate, certificate/proof, inbox"),
    ],
  ],
  [
    from("viewer"),
    lines(`
      GET /api/passkeys, POST /api/passkeys, DELETE /api/passkeys/:id, POST /api/passkeys/invitations
      POST /api/passkeys/options, POST /api/alert-channels`),
  ],
  [
    from("operator"),
    lines(`
      POST /api/halt, POST /api/agents/:id/pause, POST /api/receipts/:id/decline, POST /api/proposals/:id/decline
      POST /api/payouts/incidents/:id/escalate, DELETE /api/payouts/agent/run`),
  ],
  [
    from("approver"),
    lines("POST /api/stepup, POST /api/stepup/:id, POST /api/proposals/:id/approve, POST /api/people/:id/confirm"),
  ],
  [
    from("owner"),
    [
      ...lines(`
        POST /api/resume, POST /api/agents/:id/unpause, POST /api/doctor, POST /api/proof-keys
        POST /api/people, PATCH /api/people/:id, DELETE /api/people/:id, POST /api/people/:id/invitation
        POST /api/agent-keys, PATCH /api/agent-keys/:id, DELETE /api/agent-keys/:id, POST /api/agent-keys/:id/rotate
        POST /api/receipts/:id/feedback, POST /api/receipts/:id/recheck, POST /api/receipts/:id/resolve
        POST /api/receipts/recheck
        POST /api/receipts/resolve
        POST /api/policy/apply, POST /api/policy/compile, POST /api/policy/preview, POST /api/policy/test
        GET /api/policy/previews/:id/backtest, GET /api/policy/shadow, POST /api/policy/shadow, DELETE /api/policy/shadow
        POST /api/lessons, PATCH /api/lessons/:id, DELETE /api/lessons/:id, POST /api/lesson-trials
        POST /api/mandates, DELETE /api/mandates/:id, POST /api/payees/:payee, POST /api/wallet/transfers/:id/own
        POST /api/payouts/invoices, POST /api/payouts/suppliers, DELETE /api/payouts/suppliers/:payee
        GET /api/payouts/beneficiaries, POST /api/payouts/beneficiaries, POST /api/payouts/incidents/:id/reply
        POST /api/payouts/invoices/preview, POST /api/payouts/invoices/import
        POST /api/payouts/agent/run, POST /api/payouts/demo, POST /api/demo/next, POST /api/demo/reset`),
      ...onIncident(
        "POST",
        `approve-funding, approve-replacement, review-funding, review-replacement, fund, replace, assess, cancel
         close, defer, evidence, release, resume, simulate, withdraw, write-off, drafts, inbox, inbox/eml, inbox/read`,
      ),
    ],
  ],
];

/** For the routes that look at the caller again once they have read the body. The rest get one that they refuse. */
const BODIES: Record<string, object> = {
  "POST /api/stepup/:id": { answer: "approved" },
  "POST /api/passkeys/invitations": {},
  "DELETE /api/passkeys/:id": {},
  "POST /api/passkeys/options": { invitation: "none" },
  "POST /api/passkeys": {
    invitation: "none",
    name: "Phone",
    credential: { id: "AA", rawId: "AA", type: "public-key", response: { clientDataJSON: "", attestationObject: "" } },
  },
  "POST /api/alert-channels": { type: "email", address: "team@example.com", topics: ["digest"] },
};

const TURNED_AWAY = /^Sign in, or send|^An agent key cannot|can do this\.$|^The viewer token|^A shared sign-in/;

const nameOf = ({ spec }: Route): string => `${spec.method} ${spec.path}`;

test("every route has one line in the table", () => {
  expect(TABLE.flatMap(([, routes]) => routes).sort()).toEqual(ROUTES.map(nameOf).sort());
});

test("every route admits the callers on its line, and turns the rest away", async () => {
  const { runtime } = await testRuntime({ env: TEAM_ENV });
  const { add } = await teamOn(runtime);
  const bearer = (token: string) => ({ authorization: `Bearer ${token}` });
  const credentials: Record<Caller, Record<string, string>> = {
    nobody: {},
    agent: bearer(TOKENS.agent),
    "viewer token": bearer(TOKENS.viewer),
    viewer: (await add("Bookkeeper", "viewer")).headers,
    operator: (await add("On call", "operator")).headers,
    approver: (await add("First approver", "approver")).headers,
    owner: (await add("Second owner", "owner")).headers,
    "owner token": bearer(TOKENS.owner),
  };

  async function admits(route: Route, caller: Caller): Promise<boolean> {
    const { method, path } = route.spec;
    const body = method === "GET" ? undefined : nameOf(route) in BODIES ? JSON.stringify(BODIES[nameOf(route)]) : "{";
    const headers = { host: new URL(ORIGIN).host, ...credentials[caller] };
    const left = new AbortController();
    const url = ORIGIN + path.replace(/:\w+/g, "none");
    const response = await route.answer(new Request(url, { method, headers, body, signal: left.signal }), runtime);
    const isRefused = [401, 403].includes(response.status) && TURNED_AWAY.test((await response.json()).error);
    left.abort();
    return !isRefused;
  }

  for (const route of ROUTES) {
    const admitted: Caller[] = [];
    for (const caller of CALLERS) if (await admits(route, caller)) admitted.push(caller);
    expect.soft(admitted, nameOf(route)).toEqual(TABLE.find(([, routes]) => routes.includes(nameOf(route)))?.[0]);
  }
});
