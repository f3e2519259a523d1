import { createHash } from "node:crypto";
import { eq } from "drizzle-orm";
import { createLocalJWKSet, decodeJwt, jwtVerify } from "jose";
import { expect, test } from "vitest";
import { PAYEES, payoutWorld } from "@/e2e/support/payouts";
import { routeCaller } from "@/e2e/support/routes";
import { testRuntime } from "@/e2e/support/runtime";
import { payments } from "@/lib/db/schema/payments";
import { certificates } from "@/lib/db/schema/payouts";
import { holdsHead } from "@/lib/ledger/anchor";
import { closeIncident } from "@/lib/payouts/lifecycle";
import { revokeCertificate } from "@/lib/payouts/reconcile/certificate";
import { verifyProof } from "@/lib/proofs/verify";
import { getCertificateProof, getHeadProof, getKeys, getReceiptProof, getStatementProof, postKey } from "./proofs";

const OWNER = "owner-token-of-at-least-24-chars";
const AGENT = "agent-key-of-at-least-24-chars";
const SEARCH = { payee: "search.demo.example", url: "https://search.demo.example/search", amountUsd: 0.01 };
const JOB = {
  payee: "jobs.demo.example",
  url: "https://jobs.demo.example/jobs",
  method: "POST",
  body: { q: "tides" },
  amountUsd: 0.5,
};
const sha256 = (text: string) => createHash("sha256").update(text).digest("hex");

async function paidWorld(fields = {}) {
  const world = await testRuntime({ env: { TRIPWIRE_OWNER_TOKEN: OWNER, TRIPWIRE_AGENT_KEYS: `other:${AGENT}` } });
  const call = routeCaller(world.runtime, { token: OWNER });
  const receipt = await world.pay({ ...SEARCH, ...fields });
  const keys = async () => (await routeCaller(world.runtime)(getKeys)).body;
  const proof = async (): Promise<string> => (await call(getReceiptProof, { id: receipt.id })).body.jws;
  return { ...world, call, receipt, keys, proof };
}

test("a proof verifies with the published keys alone, and binds the payment", async () => {
  const { runtime, receipt, keys, proof } = await paidWorld(JOB);
  const { payload } = await jwtVerify(await proof(), createLocalJWKSet(await keys()));

  expect(payload).toMatchObject({
    kind: "receipt",
    mode: "mock",
    id: receipt.id,
    status: "approved",
    payee: receipt.intent.payee,
    amountUsd: receipt.payment!.amountUsd,
    request: { method: "POST", urlSha256: sha256(receipt.intent.url!), bodySha256: sha256('{"q":"tides"}') },
    response: { sha256: sha256(receipt.response!.body) },
    transaction: { state: "paid", rail: receipt.payment!.rail },
  });
  expect(payload.checks[0]).toMatchObject({ tier: 0, outcome: "pass" });
  expect(await holdsHead(runtime.db.read, `${payload.ledger.seq}:${payload.ledger.hash}`)).toBe(true);
  expect((await keys()).keys[0]).not.toHaveProperty("d");
});

test("a proof names who approved the payment, and says so when they only approved another", async () => {
  const { pay, answer, runtime } = await testRuntime({ ports: { checker: undefined, panel: undefined } });
  const payee = "stranger.example";
  const [{ id }, sibling] = [await pay({ payee, amountUsd: 4 }), await pay({ payee, amountUsd: 0.01 })];
  await answer(id, "approved");
  const approvalsOf = async (id: string) =>
    decodeJwt((await routeCaller(runtime)(getReceiptProof, { id })).body.jws).approvals;
  const owner = { personId: "owner", name: "Owner", answer: "approved", at: expect.any(String), how: "sign-in" };
  expect(await approvalsOf(sibling.id)).toEqual([{ ...owner, releasedWith: id }]);
  expect(await approvalsOf(id)).toEqual([owner]);
});

test("a change to any claim fails", async () => {
  const { keys, proof } = await paidWorld();
  const [jws, keysText] = [await proof(), JSON.stringify(await keys())];
  const [header, , signature] = jws.split(".");
  const claims = decodeJwt(jws);
  const withClaims = (changed: object) =>
    verifyProof([header, Buffer.from(JSON.stringify(changed)).toString("base64url"), signature].join("."), keysText);

  expect(await withClaims(claims)).toMatchObject({ ok: true });
  for (const name of Object.keys(claims)) {
    expect(await withClaims({ ...claims, [name]: 7 }), name).toEqual({
      ok: false,
      problem: expect.stringMatching(/changed/),
    });
  }
});

test("a proof holds no query, header value, body, free text or bought content", async () => {
  const { pay, call } = await paidWorld();
  const { id, response } = await pay({
    ...JOB,
    url: `${JOB.url}?key=hush-query`,
    headers: { "x-note": "hush-header" },
    body: "hush-body",
    purpose: "hush-purpose",
  });
  const said = JSON.stringify(decodeJwt((await call(getReceiptProof, { id })).body.jws));
  expect(said).toContain(response!.sha256);
  expect(said).not.toContain("hush");
  expect(said).not.toContain(JSON.stringify(response!.body).slice(1, 30));
});

test("after a rotation, old and new proofs verify, and the old keys cannot vouch for a new one", async () => {
  const { call, keys, proof } = await paidWorld();
  const [oldProof, oldKeys] = [await proof(), JSON.stringify(await keys())];
  const { kid } = (await call(postKey)).body;
  const newKeys = JSON.stringify(await keys());

  expect(await verifyProof(oldProof, newKeys)).toMatchObject({ ok: true });
  expect(await verifyProof(await proof(), newKeys)).toMatchObject({ ok: true, kid });
  expect(await verifyProof(await proof(), oldKeys)).toEqual({
    ok: false,
    problem: expect.stringMatching(/None of these/),
  });
});

test("a saved reply and a wrapped JWS are read, and other files are named for what they are not", async () => {
  const { keys, proof } = await paidWorld();
  const [jws, keysText] = [await proof(), JSON.stringify(await keys())];
  expect(await verifyProof(JSON.stringify({ jws }, null, 2), keysText)).toMatchObject({ ok: true });
  expect(await verifyProof(`${jws.replace(/.{72}/g, "$&\n")}\n`, keysText)).toMatchObject({ ok: true });
  expect(await verifyProof(keysText, keysText)).toEqual({ ok: false, problem: expect.stringMatching(/not a proof/) });
  await expect(verifyProof(jws, jws)).rejects.toThrow("not a JSON Web Key Set");
});

test("another agent gets no proof, and nobody gets one of a row that was edited by hand", async () => {
  const { runtime, call, receipt } = await paidWorld();
  expect((await call(getReceiptProof, { id: receipt.id, token: AGENT })).status).toBe(404);
  await runtime.db.write((tx) => tx.sql.update(payments).set({ countedMicros: 1 }).where(eq(payments.id, receipt.id)));
  expect((await call(getReceiptProof, { id: receipt.id })).body.error).toMatch(/changed outside Tripwire/);
});

test("a month's statement and the ledger's head are signed", async () => {
  const { runtime, call, receipt, keys } = await paidWorld();
  const claimsOf = async (reply: Promise<{ body: { jws: string } }>) =>
    (await jwtVerify((await reply).body.jws, createLocalJWKSet(await keys()))).payload;
  const paid = { amountUsd: receipt.payment!.amountUsd, count: 1 };

  expect(await claimsOf(call(getStatementProof, { id: receipt.createdAt.slice(0, 7) }))).toMatchObject({
    kind: "statement",
    isOver: false,
    paid,
    byPayee: [{ name: "demo.example", ...paid }],
  });
  expect((await call(getStatementProof, { id: "2027-13" })).body.error).toMatch(/must look like/);
  expect(await holdsHead(runtime.db.read, String((await claimsOf(call(getHeadProof))).head))).toBe(true);
});

test("a certificate's proof binds its reconciliation, says when it is revoked, and is refused once edited", async () => {
  const { runtime, payouts, open, settled, file } = await payoutWorld();
  const call = routeCaller(runtime);
  const target = await open("100.00");
  const proof = async () => (await call(getCertificateProof, { id: target.incidentId })).body;
  const verdict = async () => verifyProof(JSON.stringify(await proof()), JSON.stringify((await call(getKeys)).body));
  expect((await proof()).error).toContain("has no certificate");

  await settled(target);
  await closeIncident(payouts, target);
  const received = { minor: 10_000, currency: "USD" };
  const claims = { kind: "certificate", status: "valid", incidentId: target.incidentId, payee: PAYEES.USD, received };
  expect(await verdict()).toMatchObject({ ok: true, claims });

  const { incident } = await file(target);
  await runtime.db.write((tx) => revokeCertificate(tx, payouts, incident, "It came back."));
  expect(await verdict()).toMatchObject({
    ok: true,
    claims: { status: "revoked" },
    cautions: [/demo/, /revoked/].map((words) => expect.stringMatching(words)),
  });
  await runtime.db.write((tx) => tx.sql.update(certificates).set({ revokedAt: null, revokedBecause: null }));
  expect((await proof()).error).toContain("changed outside Tripwire");
});

test("the true proof of a payment that was not made says so", async () => {
  const { keys, proof } = await paidWorld({ amountUsd: 1e5 });
  expect(await verifyProof(await proof(), JSON.stringify(await keys()))).toMatchObject({
    cautions: expect.arrayContaining(["It does not show a payment made: its status is blocked."]),
  });
});

test("a damaged key is blamed on the keys, not on the proof", async () => {
  const { keys, proof } = await paidWorld();
  const [key] = (await keys()).keys;
  const damaged = JSON.stringify({ keys: [{ ...key, x: key.x.slice(4) }] });
  await expect(verifyProof(await proof(), damaged)).rejects.toThrow("Save /.well-known/jwks.json again");
});
