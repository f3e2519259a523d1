import { describe, expect, test } from "vitest";
import { startFakeServ } from "@/e2e/fakes/serv/server";
import { guardedRuntime, TOKENS } from "@/e2e/support/guarded";
import { anIntent } from "@/e2e/support/intents";
import { enrol, withPasskey } from "@/e2e/support/routes";
import { DAY, isoTime } from "@/lib/core/time";
import { agentPolicy } from "@/lib/reports/agent-policy";
import { demoPolicy } from "@/lib/ladder/demo-policy";
import { readHead } from "@/lib/ledger/ledger";
import * as mandates from "./mandates";
import * as policy from "./policy";
import * as shadow from "./policy";
import { getReplay } from "./demo";

const {
  getPolicy,
  getPolicyVersions,
  getPreviewBacktest,
  postPolicyApply,
  postPolicyCompile,
  postPolicyPreview,
  postPolicyTest,
} = policy;

async function dashboard(env?: Record<string, string>) {
  const world = await guardedRuntime(env);
  const { asOwner } = world;
  const compile = async (text: string) => (await asOwner(postPolicyCompile, { json: { text } })).body;
  const preview = async (json: object) => (await asOwner(postPolicyPreview, { json })).body;
  const apply = ({ id }: { id: string }) => asOwner(postPolicyApply, { json: { id } });
  const sentences = async () =>
    (await asOwner(getPolicy)).body.rules.flatMap((rule: { sentence?: string }) => rule.sentence ?? []);
  return { ...world, compile, preview, apply, sentences };
}

test("a preview changes nothing; applied, it judges the next payment, whose receipt names the version", async () => {
  const { compile, apply, pay, asOwner } = await dashboard();
  await pay();
  const preview = await compile("Block searchapi.example. Only on weekdays.");
  expect(preview).toMatchObject({
    mode: "mock",
    costUsd: 0,
    loosens: false,
    unsupported: [{ sentence: "Only on weekdays." }],
    backtest: { done: true, shifts: { blocked: 1 } },
  });
  expect((await asOwner(getPreviewBacktest, { id: preview.id })).body).toEqual(preview.backtest);
  expect(await pay()).toMatchObject({ status: "approved", policyVersion: 1 });
  expect((await apply(preview)).body).toMatchObject({ version: 2, policy: preview.policy });
  expect(await pay()).toMatchObject({ code: "payee_denied", policyVersion: 2 });
});

test("a payee that an approval made known is not said to be untrusted already", async () => {
  const { compile, pay, answer } = await dashboard();
  const { id } = await pay({ payee: "gifts.example", payeeName: "Gifts", category: "toys", purpose: "A kite" });
  await answer(id, "approved");
  expect(await compile("Stop trusting gifts.example.")).toMatchObject({
    alreadyInForce: [],
    unsupported: [{ reason: expect.stringContaining("you approved a payment") }],
  });
});

test("of two previews applied at once, one is stale; so is a form filled from an older version", async () => {
  const { compile, apply, preview, sentences } = await dashboard();
  const previews = [await compile("Block a.example."), await compile("Block b.example.")];
  const replies = await Promise.all(previews.map(apply));
  expect(replies.map(({ status, body }) => body.code ?? status).sort()).toEqual([200, "stale"]);
  expect(await sentences()).toHaveLength(1);
  expect((await preview({ policy: demoPolicy(), baseVersion: 1 })).code).toBe("stale");
});

test("a preview that changes nothing adds no version, and an old one is gone", async () => {
  const { compile, apply, clock } = await dashboard();
  const empty = await compile("Do not block cloudhost.example.");
  expect((await apply(empty)).body).toMatchObject({ version: 1, changes: [] });
  clock.advance(DAY + 1);
  expect((await apply(empty)).status).toBe(404);
});

test("a rule is removed with its sentence, and a roll back brings both back as a new version", async () => {
  const { compile, apply, preview, sentences, asOwner } = await dashboard();
  await apply(await compile("Ask me about anything from $40 up. Block a.example."));
  await apply(await preview({ remove: "ownerMinUsd" }));
  expect(await sentences()).toEqual(["Block a.example."]);
  await apply(await preview({ restore: 2 }));
  expect(await sentences()).toEqual(["Ask me about anything from $40 up.", "Block a.example."]);
  expect((await asOwner(getPolicyVersions)).body.versions).toMatchObject([
    { version: 4, by: "owner", source: "rollback", changes: [{ key: "ownerMinUsd", after: "$40.00" }] },
    { version: 3, changes: [{ key: "ownerMinUsd", after: null, loosens: true }] },
    { version: 2, changes: [{}, {}] },
    { version: 1, source: "default", changes: [] },
  ]);
});

test("loosening needs the passkey, for that very preview; tightening does not", async () => {
  const { compile, apply, asOwner } = await dashboard();
  const device = await enrol(asOwner);
  expect((await apply(await compile("Block a.example."))).status).toBe(200);
  const [small, large] = [
    await compile("Raise the allowance to $101."),
    await compile("Raise the allowance to $9,000."),
  ];
  const { status, body } = await apply(small);
  const swapped = await asOwner(postPolicyApply, { json: { id: large.id, assertion: device.get(body.passkey) } });
  expect([status, swapped.status]).toEqual([403, 403]);
  expect(
    (await withPasskey(asOwner, device, postPolicyApply, { json: { id: small.id } })).body.policy.allowanceUsd,
  ).toBe(101);
  expect((await asOwner(getPolicyVersions)).body.versions[0].by).toBe("owner (passkey Test phone)");
});

test("a shadow decides nothing, shows where it disagrees, and ends when promoted", async () => {
  const { compile, apply, preview, pay, asOwner } = await dashboard();
  await asOwner(shadow.postShadow, { json: { id: (await compile("Cap payments at $3.")).id } });
  const paid = await pay({ amountUsd: 4 });
  expect(paid.status).toBe("approved");
  expect((await asOwner(shadow.getShadow)).body).toMatchObject({
    payments: 1,
    differences: [{ id: paid.id, shift: "blocked" }],
  });
  await apply(await preview({ shadow: true }));
  expect([(await pay({ amountUsd: 5 })).code, (await asOwner(shadow.getShadow)).status]).toEqual([
    "over_payment_cap",
    404,
  ]);
});

test("a dry run answers as tier 0 would, and stores nothing", async () => {
  const { asOwner, runtime } = await dashboard();
  const head = await readHead(runtime.db.read);
  const { body } = await asOwner(postPolicyTest, { json: anIntent({ payee: "mixer.example" }) });
  expect(body).toEqual({
    outcome: "block",
    plannedTier: 0,
    codes: ["payee_denied"],
    reasons: ["mixer.example is on the deny list."],
  });
  expect(await readHead(runtime.db.read)).toEqual(head);
});

test("with a SERV key, SERV reads the text", async ({ onTestFinished }) => {
  const serv = await startFakeServ();
  onTestFinished(() => serv.close());
  serv.play({
    answer: {
      sentences: [{ index: 0, edits: [{ kind: "payee", action: "block", payee: "a.example" }], reason: null }],
    },
  });
  const { compile } = await dashboard({ SERV_API_KEY: serv.endpoint.apiKey!, SERV_BASE_URL: serv.endpoint.baseUrl });
  expect(await compile("I have had it with a.example.")).toMatchObject({
    mode: "live",
    changes: [{ key: "denyList/a.example" }],
  });
});

test("bad requests are refused by name, and agents are kept out of every route", async () => {
  const { asOwner, call } = await dashboard();
  for (const [route, json, status, message] of [
    [postPolicyCompile, { text: "x".repeat(2001) }, 400, /at most 2000 characters/],
    [postPolicyCompile, { text: "..." }, 400, /from 1 to 100 sentences/],
    [postPolicyPreview, {}, 400, /exactly one/],
    [postPolicyPreview, { remove: "ownerMinUsd", restore: 1 }, 400, /exactly one/],
    [postPolicyPreview, { policy: { ...demoPolicy(), denylist: [] } }, 400, /did you mean "denyList"/],
    [postPolicyPreview, { remove: "allowanceUsd" }, 400, /cannot be removed/],
    [postPolicyPreview, { payee: "mixer.example", action: "trust" }, 400, /on the deny list/],
    [postPolicyPreview, { restore: 9 }, 404, /no policy version 9/],
    [postPolicyApply, { id: "pv_none" }, 404, /no such preview/],
  ] as const) {
    expect(await asOwner(route, { json })).toMatchObject({ status, body: { error: expect.stringMatching(message) } });
  }
  const routes = Object.values({ ...policy, ...shadow, ...mandates, getReplay }).filter((value) => "spec" in value);
  for (const route of routes)
    expect((await call(route, { id: "x", token: TOKENS.agent })).status, route.spec.path).toBe(403);
});

describe("mandates", () => {
  const terms = (now: number) => ({
    agentId: "research-agent",
    task: "Search for tidal power",
    maxUsd: 5,
    expiresAt: isoTime(now + DAY),
  });

  test("issuing needs the passkey; the list shows what is spent; revoking does not need it", async () => {
    const { asOwner, clock, pay } = await dashboard();
    const json = { ...terms(clock.now()), payees: ["https://www.SearchAPI.example/"] };
    const { status, body } = await withPasskey(asOwner, await enrol(asOwner), mandates.postMandate, { json });
    expect([status, body.payees]).toEqual([201, ["searchapi.example"]]);
    await pay({ mandateId: body.id, amountUsd: 0.5 });
    const active = async () => (await asOwner(mandates.getMandates, { query: "?state=active" })).body.mandates;
    expect(await active()).toMatchObject([{ id: body.id, spentUsd: 0.5 }]);
    expect((await asOwner(mandates.deleteMandate, { id: body.id })).body.state).toBe("revoked");
    expect(await active()).toEqual([]);
  });

  test("one issued to an agent's name in another case is that agent's", async () => {
    const { asOwner, clock, pay, runtime } = await dashboard();
    const json = { ...terms(clock.now()), agentId: "Research-Agent" };
    const { body } = await asOwner(mandates.postMandate, { json });
    expect((await pay({ mandateId: body.id })).status).toBe("approved");
    expect((await pay({ mandateId: body.id, agentId: "ops-agent" })).code).toBe("outside_mandate");
    expect((await agentPolicy(runtime, "research-agent")).mandates).toMatchObject([{ id: body.id }]);
  });

  test("bad terms are refused by field", async () => {
    const { asOwner, clock } = await dashboard();
    const faults = [
      { expiresAt: isoTime(clock.now()) },
      { expiresAt: "2099-01-01T09:00" },
      { maxUsd: 0 },
      { payees: [] },
      { payees: ["com"] },
      { task: " " },
    ];
    for (const fault of faults) {
      const { status, body } = await asOwner(mandates.postMandate, { json: { ...terms(clock.now()), ...fault } });
      expect([status, body.issues[0].path]).toEqual([400, expect.stringContaining(Object.keys(fault)[0]!)]);
    }
  });
});
