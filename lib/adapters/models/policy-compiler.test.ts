import { afterAll, beforeEach, expect, test } from "vitest";
import { type ServScene, startFakeServ } from "@/e2e/fakes/serv/server";
import { testStore } from "@/e2e/support/store";
import { demoPolicy } from "@/lib/ladder/demo-policy";
import { describeChange } from "@/lib/policy/diff";
import type { Edit } from "@/lib/policy/edits";
import { previewEnglish } from "@/lib/policy/proposals";
import { adoptStartingPolicy } from "@/lib/policy/versions";
import { createModelCompiler } from "./policy-compiler";

const serv = await startFakeServ();
beforeEach(() => serv.reset());
afterAll(() => serv.close());

async function preview(text: string, scene: ServScene) {
  const store = await testStore();
  await adoptStartingPolicy(store, { live: false, bareHosts: [] });
  serv.play(scene);
  const compiler = createModelCompiler(serv.endpoint);
  return previewEnglish(store, { text, compiler, agents: Object.keys(demoPolicy().agents), bareHosts: [] });
}

const answer = (...entries: [index: number, ...edits: Edit[]][]): ServScene => ({
  answer: { sentences: entries.map(([index, ...edits]) => ({ index, edits, reason: null })) },
});
const payee = (action: "block" | "trust", name: string): Edit => ({ kind: "payee", action, payee: name });
const BLOCK_SPAM = payee("block", "spam.example");

test("a wording beyond the offline compiler becomes a rule, with the owner's sentence and the cost", async () => {
  const text = "Ops has been overspending, so twenty dollars is its lot for any given day.";
  const result = await preview(
    text,
    answer([0, { kind: "budget", agent: "ops-agent", payee: null, per: "day", maxUsd: 20, maxCount: null }]),
  );
  expect(result).toMatchObject({
    mode: "live",
    unsupported: [],
    changes: [{ after: "$20.00 per day", sentence: text, loosens: false }],
  });
  expect(result.costUsd).toBeGreaterThan(0);
});

test("the system prompt never varies, and only PromptGuard is asked for", async () => {
  await preview("Block spam.example.", answer([0, BLOCK_SPAM]));
  await preview("Trust maps.example.", answer([0, payee("trust", "maps.example")]));
  const [first, second] = serv.requests.map(({ body }) => body);
  expect(first!.messages![0]).toEqual(second!.messages![0]);
  expect(first!.tools).toEqual([{ type: "function", function: { name: "serv_prompt_guard" } }]);
});

test.each<[string, string, ServScene, RegExp]>([
  ["drops a sentence", "Block spam.example.", answer(), /skipped this sentence/],
  ["says nothing of it", "Block spam.example.", answer([0]), /found no rule/],
  ["answers twice", "Block spam.example.", answer([0, BLOCK_SPAM], [0]), /more than one answer/],
  [
    "invents an agent",
    "Cap finance at $5.",
    answer([0, { kind: "agent_cap", agent: "finance-agent", maxUsd: 5 }]),
    /unknown agent/,
  ],
  [
    "swaps the agent",
    "Cap finance at $5.",
    answer([0, { kind: "agent_cap", agent: "ops-agent", maxUsd: 5 }]),
    /proposed the agent ops-agent/,
  ],
  [
    "slips in a payee",
    "Block spam.example.",
    answer([0, BLOCK_SPAM, payee("trust", "thief.example")]),
    /proposed the payee thief.example/,
  ],
  [
    "widens a payee",
    "Trust api.maps.example.",
    answer([0, payee("trust", "maps.example")]),
    /proposed the payee maps.example/,
  ],
  [
    "slips in an amount",
    "Block spam.example.",
    answer([0, BLOCK_SPAM, { kind: "set", setting: "allowanceUsd", value: 9000 }]),
    /proposed the amount 9000/,
  ],
  [
    "slips in a reset",
    "Block spam.example.",
    answer([0, BLOCK_SPAM, { kind: "reset_period", period: "daily" }]),
    /proposed a daily reset/,
  ],
  [
    "lifts a limit",
    "Block spam.example.",
    answer([0, { kind: "set", setting: "autoPause.spendFactor", value: null }]),
    /removal of a limit/,
  ],
  [
    "reads euros as dollars",
    "Cap payments at €30.",
    answer([0, { kind: "set", setting: "perPaymentCapUsd", value: 30 }]),
    /proposed the amount 30/,
  ],
  ["trusts a denied payee", "Trust mixer.example.", answer([0, payee("trust", "mixer.example")]), /on the deny list/],
  ["trusts a public suffix", "Trust vercel.app.", answer([0, payee("trust", "vercel.app")]), /public suffix/],
  [
    "gives edits and a refusal",
    "Block spam.example on Fridays.",
    { answer: { sentences: [{ index: 0, edits: [BLOCK_SPAM], reason: "No days." }] } },
    /No days/,
  ],
])("a reply that %s changes nothing, and the sentence is listed", async (_, text, scene, reason) => {
  const result = await preview(text, scene);
  expect(result).toMatchObject({
    changes: [],
    unsupported: [{ sentence: text, reason: expect.stringMatching(reason) }],
  });
  expect(result.policy).toEqual(demoPolicy());
});

test("an answer for a sentence that nobody wrote is reported and ignored", async () => {
  const { changes, unsupported } = await preview(
    "Block spam.example.",
    answer([0, BLOCK_SPAM], [1, payee("trust", "thief.example")]),
  );
  expect(changes.map(describeChange)).toEqual(["spam.example: blocked"]);
  expect(unsupported).toEqual([{ sentence: "(not in your text)", reason: expect.stringContaining("did not write") }]);
});

test("a reversal made of the sentence's own words is shown as loosening", async () => {
  const { changes, loosens } = await preview("Block spam.example.", answer([0, payee("trust", "spam.example")]));
  expect([changes.map(describeChange), loosens]).toEqual([["spam.example: trusted"], true]);
});

test.each<ServScene>([
  "guard_refusal",
  "cut_off",
  { content: "Sure!" },
  { status: 402 },
  answer([0, { kind: "approve_all" } as unknown as Edit]),
])("%j gives no preview", async (scene) => {
  await expect(preview("Block spam.example.", scene)).rejects.toMatchObject({
    code: "unavailable",
    message: expect.stringContaining("No preview was made"),
  });
});
