import { expect, test } from "vitest";
import { anIntent } from "@/e2e/support/intents";
import { NEW_ACCOUNT, payoutWorld, REASON } from "@/e2e/support/payouts";
import { scriptedRail } from "@/e2e/support/ports";
import { scriptedAccount } from "@/e2e/support/scripted-account";
import { type Call, enrol, ORIGIN, routeCaller } from "@/e2e/support/routes";
import { GUARDED, TOKENS } from "@/e2e/support/tokens";
import { DAY } from "@/lib/core/time";
import { readHead } from "@/lib/ledger/ledger";
import { ROUTES } from "./router";

/*
 * What each request should meet is written here from what it does, and never read from a route's `loosens`. A new
 * route that writes fails the first test until it has a line in one of the two lists.
 */

type Attempt = [name: string, call?: Call];

const WRITES = new Map(
  ROUTES.filter(({ spec }) => spec.method !== "GET").map((route) => [`${route.spec.method} ${route.spec.path}`, route]),
);
const INCIDENT = "POST /api/payouts/incidents/:id";

/** Something for every route to act on, a passkey, and an owner who shows only the token. */
async function ownerWithPasskey() {
  const chain = scriptedAccount();
  const rail = { ...scriptedRail({ send: () => ({ state: "unknown" }) }).rail, accounts: async () => [chain.account] };
  const world = await payoutWorld({
    env: { ...GUARDED, TRIPWIRE_LOG_LEVEL: "silent" },
    ports: { rail, mailer: { send: async () => undefined } },
  });
  const asOwner = routeCaller(world.runtime, { token: TOKENS.owner });
  const send = ([name, call]: Attempt) => asOwner(WRITES.get(name)!, call);
  const make = async (name: string, json: object): Promise<string> => (await send([name, { json }])).body.id;

  const unknown = async (amountUsd: number) => (await world.pay({ amountUsd })).id;
  const [resent, paid, notPaid] = [await unknown(0.01), await unknown(0.02), await unknown(0.03)];
  chain.move(-1);
  await world.settle(DAY);
  const lesson = { pattern: "gift card", severity: "ask", lesson: "Ask before buying gift cards." };
  await make("POST /api/lessons", { id: "saved", ...lesson });
  const waiting = async (amountUsd: number) =>
    (await world.pay({ amountUsd, purpose: "A gift card", payee: "cards.example" })).id;
  const [approved, declined] = [await waiting(0.04), await waiting(0.05)];
  const key = await make("POST /api/agent-keys", { agentId: "buyer", authority: "triage" });
  const mandate = { agentId: "buyer", task: "Buy data", maxUsd: 5, expiresAt: world.clock.now() + DAY };
  const supplier = { payee: "new.example", name: "New", currency: "USD", method: "LOCAL" };
  const beneficiaryId = await world.payouts.sandbox?.sampleBeneficiary("new", "USD");
  const { incidentId } = await world.failed();
  const preview = (action: string) => make("POST /api/policy/preview", { payee: "shop.example", action });
  const [looser, tighter] = [await preview("trust"), await preview("block")];
  const mail = { type: "email", address: "first@example.com", topics: ["approvals"] };
  const channel = await make("POST /api/alert-channels", mail);
  const person = await make("POST /api/people", { name: "On call", role: "operator" });
  await send(["POST /api/halt"]);
  const device = await enrol(asOwner);

  const incident = (action: string, json: object = {}): Attempt => [`${INCIDENT}/${action}`, { id: incidentId, json }];
  const reason = { reason: REASON };
  const reviewed = { fingerprint: "0".repeat(64) };
  const { evidence } = (await world.file({ incidentId })).incident;

  const loosening: Attempt[] = [
    ["POST /api/resume"],
    ["POST /api/alert-channels", { json: { ...mail, address: "second@example.com" } }],
    ["PATCH /api/alert-channels/:id", { id: channel, json: { topics: ["digest"] } }],
    ["DELETE /api/alert-channels/:id", { id: channel }],
    ["POST /api/intents", { json: anIntent({ agentId: "made-up" }) }],
    ["POST /api/stepup/:id", { id: approved, json: { answer: "approved" } }],
    ["POST /api/stepup", { json: { payments: [{ id: approved }] } }],
    ["POST /api/receipts/:id/recheck", { id: resent }],
    ["POST /api/receipts/:id/resolve", { id: paid, json: { answer: "paid" } }],
    ["POST /api/receipts/:id/resolve", { id: notPaid, json: { answer: "not_paid" } }],
    ["POST /api/receipts/recheck", { json: { ids: [paid, notPaid] } }],
    ["POST /api/receipts/resolve", { json: { ids: [paid, notPaid], answer: "paid" } }],
    ["POST /api/wallet/transfers/:id/own", { id: "1" }],
    ["POST /api/receipts/:id/feedback", { id: declined, json: { answer: "fine" } }],
    ["POST /api/payees/:payee", { id: "shop.example", json: { rotating: true } }],
    ["POST /api/payees/:payee", { id: "shop.example", json: { markOnly: true } }],
    ["POST /api/payees/:payee", { id: "shop.example", json: { forgive: true } }],
    ["POST /api/policy/apply", { json: { id: looser } }],
    ["POST /api/mandates", { json: mandate }],
    ["POST /api/lessons", { json: { id: "added", ...lesson, severity: "remind" } }],
    ["PATCH /api/lessons/:id", { id: "saved", json: { severity: "remind" } }],
    ["DELETE /api/lessons/:id", { id: "saved" }],
    ["POST /api/agent-keys", { json: { agentId: "another" } }],
    ["PATCH /api/agent-keys/:id", { id: key, json: { authority: "operator" } }],
    ["POST /api/agent-keys/:id/rotate", { id: key }],
    ["POST /api/agents/:id/unpause", { id: "buyer" }],
    ["POST /api/payouts/suppliers", { json: { ...supplier, beneficiaryId } }],
    ["POST /api/payouts/invoices", { json: { payee: "paper.example", reference: "R-1", amount: "10.00" } }],
    [
      "POST /api/payouts/invoices/import",
      { json: { invoices: [{ payee: "paper.example", reference: "R-2", amount: "11.00" }] } },
    ],
    ["POST /api/payouts/beneficiaries", { json: NEW_ACCOUNT }],
    incident("fund"),
    incident("replace"),
    incident("approve-funding", reviewed),
    incident("approve-replacement", reviewed),
    incident("evidence", { evidence, ...reason }),
    incident("resume", reason),
    incident("release", reason),
    incident("withdraw", reason),
    incident("write-off", reason),
    ["POST /api/payouts/agent/run", { json: { incidentId: "inc_none" } }],
    ["POST /api/people", { json: { name: "Bookkeeper", role: "viewer" } }],
    ["PATCH /api/people/:id", { id: person, json: { role: "approver" } }],
    ["POST /api/people/:id/invitation", { id: person }],
    ["DELETE /api/people/:id", { id: person }],
    ["POST /api/passkeys/invitations"],
    ["DELETE /api/passkeys/:id", { id: device.id }],
  ];

  const harmless: Attempt[] = [
    ["POST /api/proof-keys"],
    ["POST /api/alert-channels/:id/test", { id: channel }],
    ["POST /api/halt"],
    ["POST /api/stepup/:id", { id: declined, json: { answer: "declined" } }],
    ["POST /api/receipts/:id/decline", { id: approved }],
    ["POST /api/receipts/:id/cancel", { id: approved }],
    ["POST /api/receipts/:id/feedback", { id: paid, json: { answer: "problem" } }],
    ["POST /api/payees/:payee", { id: "shop.example", json: { rotating: false, forget: true } }],
    ["POST /api/policy/compile", { json: { text: "Never pay shop.example" } }],
    ["POST /api/policy/preview", { json: { payee: "shop.example", action: "trust" } }],
    ["POST /api/policy/test", { json: anIntent() }],
    ["POST /api/policy/shadow", { json: { id: looser } }],
    ["DELETE /api/policy/shadow"],
    ["POST /api/policy/apply", { json: { id: tighter } }],
    ["DELETE /api/mandates/:id", { id: "man_none" }],
    ["POST /api/lesson-trials"],
    ["PATCH /api/agent-keys/:id", { id: key, json: { authority: null } }],
    ["DELETE /api/agent-keys/:id", { id: key }],
    incident("assess"),
    incident("review-funding"),
    incident("review-replacement"),
    incident("defer", reason),
    incident("cancel", reason),
    incident("escalate", reason),
    incident("close"),
    incident("reply"),
    ["POST /api/payouts/invoices/preview", { body: "Supplier,Invoice,Amount" }],
    incident("inbox", { text: "Where is our money?" }),
    incident("inbox/read", { messageId: "none" }),
    incident("drafts", { draftId: "none", state: "discarded" }),
    [`${INCIDENT}/inbox/eml`, { id: incidentId, body: "From: a@paper.example\r\nSubject: Late\r\n\r\nIt is late." }],
    ["DELETE /api/payouts/suppliers/:payee", { id: "werkzeug.example" }],
    ["DELETE /api/payouts/agent/run"],
    ["POST /api/login", { json: { token: TOKENS.owner } }],
    ["POST /api/login/options"],
    ["POST /api/logout"],
    ["POST /api/agents/:id/pause", { id: "buyer" }],
    ["POST /api/proposals/:id/decline", { id: "pr_none" }],
    ["POST /api/doctor"],
    // These work only where no real money moves.
    incident("simulate", { status: "PAID" }),
    ["POST /api/payouts/demo"],
    ["POST /api/demo/next"],
    ["POST /api/demo/reset"],
  ];
  return { ...world, send, device, loosening, harmless };
}

/** The token opens none of these by itself: they take an invitation, the bank's signature or an agent's key. */
const OTHER_PROOF = [
  "POST /api/passkeys/options",
  "POST /api/passkeys",
  "POST /api/join/options",
  "POST /api/join",
  "POST /api/login/passkey",
  // These two act only under a quorum, where routes/quorum.test.ts shows that nothing but a passkey counts.
  "POST /api/people/:id/confirm",
  "POST /api/proposals/:id/approve",
  "POST /api/webhooks/airwallex",
  "POST /api/mcp",
  "POST /api/quote",
];

test("every route that writes is listed here", async () => {
  const { loosening, harmless } = await ownerWithPasskey();
  const listed = new Set([...[...loosening, ...harmless].map(([name]) => name), ...OTHER_PROOF]);
  expect([...listed].sort()).toEqual([...WRITES.keys()].sort());
});

test("whatever moves money or loosens control asks for the passkey, and changes nothing without it", async () => {
  const { runtime, send, loosening } = await ownerWithPasskey();
  const head = await readHead(runtime.db.read);
  for (const request of loosening) {
    expect
      .soft(await send(request), request[0])
      .toMatchObject({ status: 403, body: { passkey: { rpId: "localhost" } } });
  }
  expect(await readHead(runtime.db.read)).toEqual(head);
});

test("each of them takes the passkey's answer", async () => {
  const { send, device, loosening } = await ownerWithPasskey();
  for (const [name, call] of loosening) {
    const assertion = device.get((await send([name, call])).body.passkey);
    const { status } = await send([name, { ...call, json: { ...(call?.json as object), assertion } }]);
    expect.soft([200, 201, 202, 204, 404, 409], name).toContain(status);
  }
});

test("stopping, tightening and looking never ask for it", async () => {
  const { send, harmless } = await ownerWithPasskey();
  for (const request of harmless) {
    const { status, body } = await send(request);
    expect.soft([200, 201, 204, 404, 409, 503], `${request[0]}: ${body?.error}`).toContain(status);
  }
});

test("asking a price never asks for it", async () => {
  const { send } = await ownerWithPasskey();
  const { body } = await send(["POST /api/quote", { json: { url: "https://shop.example/" } }]);
  expect(body).not.toHaveProperty("passkey");
});

test("in live mode, adding the demo's suppliers asks for it too", async () => {
  const { runtime } = await ownerWithPasskey();
  const asOwner = routeCaller({ ...runtime, live: true }, { token: TOKENS.owner });
  expect((await asOwner(WRITES.get("POST /api/payouts/demo")!)).body).toHaveProperty("passkey");
});

test("the token alone neither enrols a passkey, speaks for the bank, nor pays over MCP", async () => {
  const { runtime, send, device } = await ownerWithPasskey();
  const invitation = "bmV2ZXIgaXNzdWVk";
  const credential = device.create({ challenge: invitation });
  expect((await send(["POST /api/passkeys/options", { json: { invitation } }])).status).toBe(403);
  expect((await send(["POST /api/passkeys", { json: { invitation, name: "Mine", credential } }])).status).toBe(403);
  expect((await send(["POST /api/webhooks/airwallex", { json: {} }])).status).toBe(401);

  const params = { name: "tripwire_pay", arguments: anIntent({ agentId: "made-up" }) };
  const request = new Request(`${ORIGIN}/api/mcp`, {
    method: "POST",
    headers: {
      authorization: `Bearer ${TOKENS.owner}`,
      accept: "application/json, text/event-stream",
      "content-type": "application/json",
    },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params }),
  });
  const reply = await WRITES.get("POST /api/mcp")!.answer(request, runtime);
  expect(await reply.text()).toContain("the owner token alone cannot pay");
});
