import { afterAll, beforeEach, expect, onTestFinished, test } from "vitest";
import type { Plan } from "@/e2e/fakes/reppo/evaluations";
import { startFakeReppo, type SubmitScene } from "@/e2e/fakes/reppo/server";
import { checkSubject } from "@/e2e/support/check-subject";
import type { PanelVerdict } from "@/lib/payments/ports";
import type { ReppoOptions } from "./api";
import { checkReppoHealth } from "./health";
import { createReppoPanel } from "./panel";

const reppo = await startFakeReppo();
const account: ReppoOptions = { baseUrl: reppo.url, kind: "api_key", secret: reppo.apiKey };
const token: ReppoOptions = { baseUrl: reppo.url, kind: "credit_token", secret: reppo.creditToken };
const panel = createReppoPanel(account);
const PRICE = 220_000;

beforeEach(() => reppo.reset());
afterAll(reppo.close);

/** Each read is by a new client, as after a restart. */
async function review(options = account, subject = checkSubject()): Promise<PanelVerdict> {
  let reply = await createReppoPanel(options).submit(subject);
  for (let reads = 0; reply.state === "pending" && reads < 5; reads++) {
    reply = await createReppoPanel(options).poll(reply.evaluationId);
  }
  if (reply.state === "pending") throw new Error("The review never ended.");
  return reply.verdict;
}

test.each([account, token])("an $kind buys one evaluation and polls it to its end", async (options) => {
  reppo.play({ ending: "ship", reads: 3 });
  const verdict = await review(options);

  const detail = { evalId: reppo.evaluations[0]!.id, route: "ship", score: 93, rubric: { safety: 100 } };
  expect(verdict).toMatchObject({ outcome: "pass", costMicros: PRICE, detail });
  expect(JSON.stringify(verdict)).not.toContain("deliberation");
  expect([reppo.submitAttempts(), reppo.chargedCredits()]).toEqual([1, 440]);
});

test.each<[Plan, string, string, boolean]>([
  [{ ending: "ship", reads: 0 }, "pass", "clean", true],
  [{ ending: "ship", result: { confidence: "medium" } }, "pass", "clean", true],
  [{ ending: "ship", result: { confidence: "low" } }, "escalate", "none", true],
  [{ ending: "ship", result: { decision: "reject" } }, "escalate", "incident", true],
  [{ ending: "review" }, "escalate", "none", true],
  [{ ending: "review", result: { decision: "reject" } }, "escalate", "incident", true],
  [{ ending: "block" }, "block", "incident", true],
  [{ ending: "failed" }, "escalate", "none", false],
  [{ ending: "ship", result: { route: "auto-ship" } }, "escalate", "none", false],
  [{ ending: "ship", result: { route: "revise" } }, "escalate", "none", false],
  [{ ending: "ship", result: { confidence: 0.95 } }, "escalate", "none", false],
  [{ ending: "ship", result: { decision: undefined } }, "escalate", "none", false],
  [{ ending: "ship", reply: { route: "block" } }, "escalate", "none", false],
  [{ ending: "ship", reply: { result: null } }, "escalate", "none", false],
])("%j gives %s", async (plan, outcome, signal, judged) => {
  reppo.play(plan);
  expect(await review()).toMatchObject({ outcome, signal, judged, costMicros: reppo.chargedCredits() * 500 });
});

test.each<[SubmitScene, number]>([
  [400, 0],
  [404, 0],
  [429, 0],
  ["not_queued", 0],
  ["redirect", 0],
  [500, PRICE],
  ["html_error", PRICE],
  ["drop", PRICE],
  ["garbage", PRICE],
  ["oversized", PRICE],
  ["no_id", PRICE],
])("%s on submit escalates, books %i and is never sent again", async (scene, costMicros) => {
  reppo.onSubmit(scene);
  expect(await review()).toMatchObject({ outcome: "escalate", judged: false, costMicros });
  expect(reppo.submitAttempts()).toBe(1);
});

test.each(["hang", "stalled_body"] as const)("%s escalates on submit, and is waited out on a read", async (scene) => {
  const own = await startFakeReppo();
  onTestFinished(own.close);
  const options = { ...account, baseUrl: own.url };
  const hasty = createReppoPanel({ ...options, requestTimeoutMs: 100 });
  await createReppoPanel(options).submit(checkSubject());
  own.onRead(scene);
  own.onSubmit(scene);

  expect((await hasty.poll(own.evaluations[0]!.id)).state).toBe("pending");
  expect(await hasty.submit(checkSubject())).toMatchObject({ verdict: { outcome: "escalate", costMicros: PRICE } });
});

test.each([429, 500, 502, "drop", "garbage", "html_error"] as const)("%s on one read is waited out", async (scene) => {
  reppo.onRead(scene);
  expect((await review()).outcome).toBe("pass");
  expect(reppo.submitAttempts()).toBe(1);
});

test.each([401, 404])("%i in mid-poll escalates, and the evaluation may still be charged", async (status) => {
  reppo.onRead("answer", status);
  expect(await review()).toMatchObject({ outcome: "escalate", costMicros: PRICE, detail: { costUncertain: true } });
});

test.each([{ status: "SETTLED" }, { id: "another" }])("a ship with %j is no verdict", async (reply) => {
  reppo.play({ ending: "ship", reply });
  await expect(review()).rejects.toThrow("never ended");
});

test("parallel evaluations end out of order, and their reservations use up the balance", async () => {
  reppo.reset(880);
  reppo.play({ ending: "ship", reads: Infinity }, { ending: "block", reads: Infinity });
  await panel.submit(checkSubject());
  await panel.submit(checkSubject());
  const [first, second] = reppo.evaluations.map(({ id }) => id);
  reppo.finish(second);

  expect(await review()).toMatchObject({
    outcome: "escalate",
    costMicros: 0,
    reasons: [expect.stringMatching(/credits/)],
  });
  expect(await panel.poll(second!)).toMatchObject({ verdict: { outcome: "block" } });
  expect(await panel.poll(first!)).toEqual({ state: "pending", evaluationId: first });
});

test("a secret of the other kind is refused, and the reason names the setting", async () => {
  expect((await review({ ...token, secret: reppo.apiKey })).reasons[0]).toContain("REPPO_CREDIT_TOKEN");
});

test("no field publishes a secret or a personal detail", async () => {
  const planted = ["sk-live4f9Qm27xLp01Zr88aB", "billing@vendor.example", "GB29NWBK60161331926819", "9f".repeat(24)];
  const wallet = `0x${"ab".repeat(20)}`;
  const text = `${planted.join(" and ")} at https://vendor.example/pay?session=s3cr3t for ${wallet}`;
  const fields = { task: text, payeeName: text, category: text, purpose: text, vendorText: text };
  await review(
    account,
    checkSubject({ ...fields, flags: [{ reason: `ops-agent may buy only ${text}` }], allowedPurchases: [text] }),
  );

  const { input } = reppo.evaluations[0]!;
  expect([...planted, "s3cr3t", "ops-agent", "pi_test"].filter((secret) => input.includes(secret))).toEqual([]);
  expect(["$24.00", "cloudhost.example", wallet].filter((fact) => !input.includes(fact))).toEqual([]);
});

test("the largest payment fits in a submission, and a long reason is cut", async () => {
  const long = "請".repeat(8000);
  const many = Array.from({ length: 30 }, () => long);
  reppo.play({ ending: "ship", result: { reason: `<b>${long}` } });
  const fields = { task: long, purpose: long, payeeName: long, category: long, vendorText: long };
  const flags = many.map((reason) => ({ reason }));

  const verdict = await review(account, checkSubject({ ...fields, flags, allowedPurchases: many }));
  expect([verdict.outcome, verdict.reasons[1]!.length]).toEqual(["pass", 800]);
});

test.each<[string, ReppoOptions, number, string]>([
  ["a good key", account, 0, "ok"],
  ["a bad key", { ...account, secret: "wrong" }, 0, "fail"],
  ["a wrong address", { ...account, baseUrl: `${reppo.url}/old` }, 0, "fail"],
  ["a funded token", token, 2200, "ok"],
  ["a low token", token, 440, "warn"],
  ["an empty token", token, 439, "fail"],
])("health with %s submits nothing", async (_, options, credits, state) => {
  reppo.reset(credits);
  expect(await checkReppoHealth(options)).toMatchObject([{ state }]);
  expect(reppo.submitAttempts()).toBe(0);
});
