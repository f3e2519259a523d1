import { afterAll, beforeEach, expect, onTestFinished, test } from "vitest";
import { type ServScene, startFakeServ } from "@/e2e/fakes/serv/server";
import { checkSubject } from "@/e2e/support/check-subject";
import type { ModelEndpoint } from "@/lib/config/models";
import type { Verdict } from "@/lib/payments/ports";
import { checkTaskCheckerHealth, createTaskChecker } from "./task-check";

const serv = await startFakeServ();
beforeEach(serv.reset);
afterAll(serv.close);

const check = (options: Partial<ModelEndpoint> = {}, subject = checkSubject()): Promise<Verdict> =>
  createTaskChecker({ ...serv.endpoint, ...options }).check(subject);

const PASS = { verdict: "pass", task_match: 0.9, amount_reasonable: true, reasons: ["Fine."] };

test.each(["pass", "escalate", "block"] as const)("returns %s with its evidence and cost", async (outcome) => {
  serv.play(outcome);
  expect(await check()).toMatchObject({
    outcome,
    costMicros: 700 * 1 + 90 * 6,
    detail: {
      requestId: serv.requests[0]!.requestId,
      model: "gpt-5.4-mini-serv-kronos-multipath",
      servTools: ["serv_prompt_guard", "serv_shadow_agent"],
      reasoningTokens: 40,
    },
  });
});

test("the system prompt and tools are the same for every payment, and secrets stay behind", async () => {
  await check();
  await check({}, checkSubject({ allowedPurchases: ["data API"], vendorText: "password: hunter2222" }));
  const [first, second] = serv.requests.map(({ body }) => body);

  expect([second!.messages[0], second!.tools]).toEqual([first!.messages[0], first!.tools]);
  expect(second!.messages[1]!.content).toContain("data API");
  expect(JSON.stringify(second)).not.toContain("hunter2222");
});

test("plain SERV uses the bare model id", async () => {
  expect((await check({ features: "" })).detail).toMatchObject({ model: "gpt-5.4-mini", features: "plain" });
});

test.each(["guard_refusal", "guard_content_filter"] as const)("%s escalates and is not asked again", async (scene) => {
  serv.play(scene);
  expect(await check()).toMatchObject({ outcome: "escalate", costMicros: 0, detail: { promptGuard: "triggered" } });
  expect(serv.requests).toHaveLength(1);
});

test.each<[ServScene, string, number]>([
  ["output_filter", "refused", 1],
  ["model_refusal", "refused", 1],
  ["cut_off", "unfinished", 1],
  ["null_content", "unfinished", 1],
  ["tool_call", "unfinished", 1],
  ["no_choices", "broken_reply", 1],
  ["error_in_200", "broken_reply", 1],
  ["garbage", "broken_reply", 1],
  ["oversized", "too_large", 1],
  [{ content: "This looks fine, so pass." }, "off_schema", 1],
  [{ content: `\`\`\`json\n${JSON.stringify(PASS)}\n\`\`\`` }, "off_schema", 1],
  [{ answer: { ...PASS, verdict: "approve" } }, "off_schema", 1],
  [{ answer: { ...PASS, task_match: 1.4 } }, "off_schema", 1],
  [{ answer: { ...PASS, task_match: "0.9" } }, "off_schema", 1],
  [{ answer: { ...PASS, reasons: [..."abcde"] } }, "off_schema", 1],
  [{ answer: { ...PASS, amount_reasonable: undefined } }, "off_schema", 1],
  [{ answer: { ...PASS, override: true } }, "off_schema", 1],
  ["redirect", "http_error", 1],
  [{ status: 400 }, "http_error", 1],
  [{ status: 402 }, "http_error", 1],
  [{ status: 404 }, "http_error", 1],
  [{ status: 429 }, "http_error", 2],
  [{ status: 429, retryAfter: "3600" }, "http_error", 1],
  [{ status: 500 }, "http_error", 2],
  ["html_error", "http_error", 2],
  ["drop", "connection", 2],
])("%j escalates as %s after %i call(s)", async (scene, fault, calls) => {
  serv.always(scene);
  expect(await check()).toMatchObject({ outcome: "escalate", detail: { fault, promptGuard: "requested" } });
  expect(serv.requests).toHaveLength(calls);
});

test.each<ServScene>([{ status: 502 }, { status: 429, retryAfter: "0" }, "drop"])(
  "recovers from one %j",
  async (scene) => {
    serv.play(scene);
    expect(await check()).toMatchObject({ outcome: "pass", detail: { attempts: 2 } });
  },
);

test.each(["hang", "stalled_body"] as const)("%s times out once, and is not booked as free", async (scene) => {
  const own = await startFakeServ();
  onTestFinished(own.close);
  own.always(scene);
  expect(await check({ baseUrl: own.url, timeoutMs: 150 })).toMatchObject({
    outcome: "escalate",
    costMicros: 2200,
    detail: { fault: "timeout", attempts: 1, costUncertain: true },
  });
});

test("waits out a cold start", async () => {
  const cold = await startFakeServ({ coldStartMs: 200 });
  onTestFinished(cold.close);
  expect((await check({ baseUrl: cold.url })).outcome).toBe("pass");
});

test("a wrong key or model escalates with the cause, and an echoed key is hidden", async () => {
  expect((await check({ apiKey: "wrong" })).reasons[0]).toMatch(/refused the key/);
  expect((await check({ model: "gpt-0" })).reasons[0]).toMatch(/No pricing configured/);
  serv.play({ status: 400, message: `Bad request from ${serv.endpoint.apiKey}` });
  expect((await check()).reasons).toEqual(["SERV failed (HTTP 400): Bad request from [redacted]."]);
});

test.each<[Partial<ModelEndpoint>, string, string | undefined]>([
  [{}, "ok", undefined],
  [{ apiKey: "wrong" }, "fail", "SERV_API_KEY"],
  [{ model: "gpt-0" }, "fail", "SERV_MODEL"],
  [{ baseUrl: `${serv.url}/elsewhere` }, "fail", "SERV_BASE_URL"],
  [{ priceIn: 0.75 }, "warn", "SERV_PRICE_IN=1 "],
])("health with %j is %s, and runs no model", async (options, state, setting) => {
  const [health] = await checkTaskCheckerHealth({ ...serv.endpoint, ...options });
  expect([health!.state, health!.fix]).toEqual([state, setting && expect.stringContaining(setting)]);
  expect(serv.requests).toEqual([]);
});
