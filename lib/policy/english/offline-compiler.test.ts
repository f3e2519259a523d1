import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { demoPolicy } from "@/lib/ladder/demo-policy";
import { parsePolicy, type Policy } from "@/lib/ladder/policy";
import { describeChange, diffPolicies } from "@/lib/policy/diff";
import { draftFrom } from "./draft";
import { offlineCompiler } from "./offline-compiler";
import { splitSentences } from "./sentences";
import { REFUSED, UNDERSTOOD } from "./wordings.fixture";

async function compile(text: string, policy: Policy = demoPolicy()) {
  const context = { policy, agents: Object.keys(policy.agents), bareHosts: [] };
  const sentences = splitSentences(text);
  const draft = draftFrom(sentences, (await offlineCompiler.compile(sentences, context)).readings, context);
  const changes = diffPolicies(policy, draft.policy, draft.said);
  const shown = changes.map((change) => describeChange(change) + (change.loosens ? " !" : "")).sort();
  return { ...draft, sentences, changes, shown };
}

describe.each(UNDERSTOOD)("%s", (expected, wordings) => {
  test.each(wordings)("%s", async (text) => {
    const { shown, unsupported } = await compile(text);
    expect({ shown, unsupported }).toEqual({ shown: expected.split(" | ").sort(), unsupported: [] });
  });
});

describe.each(REFUSED)("not expressed: %s", (reason, wordings) => {
  test.each(wordings)("%s", async (text) => {
    const { policy, unsupported } = await compile(text);
    expect(policy).toEqual(demoPolicy());
    expect(unsupported).toEqual([{ sentence: text.replace(/\s+/g, " "), reason: expect.stringMatching(reason) }]);
  });
});

describe("over small change and a budget that asks", () => {
  const unlisted = { payee: "unlisted", per: "day" };
  const policy = parsePolicy({
    allowanceUsd: 100,
    perPaymentCapUsd: 10,
    smallChange: { underUsd: 2 },
    budgets: [{ ...unlisted, maxUsd: 10, whenOver: "ask" }],
  });

  test("a wish for fewer questions never brings more", async () => {
    const text = "Never ask me about payments under 10 cents.";
    expect(await compile(text, policy)).toMatchObject({ shown: [], alreadyInForce: [text] });
    expect((await compile("Set small change to 10 cents.", policy)).shown).toEqual(["Small change: $2.00 → $0.10"]);
  });

  const [ask, limit] = ["Ask me before paying any new vendor.", "Spend at most $5 a day on new vendors."];
  test.each([`${ask} ${limit}`, `${limit} ${ask}`])("both hold in: %s", async (text) => {
    expect((await compile(text, policy)).policy.budgets).toEqual([
      { ...unlisted, maxUsd: 0, whenOver: "ask" },
      { ...unlisted, maxUsd: 5 },
    ]);
  });
});

test.each(["Ask me first", "Spend 5", "Purchases are bad", "Block them", "Be careful"])(
  "the wording suggested for %j is one that works",
  async (text) => {
    const [, suggestion] = /"(.+)"/.exec((await compile(text)).unsupported[0]!.reason)!;
    expect((await compile(suggestion!)).shown).toHaveLength(1);
  },
);

test("four sentences make four rules, each with its own words, and a fifth is listed as not expressed", async () => {
  const { changes, unsupported } = await compile(
    "The research agent only buys data APIs and page scraping. Never pay more than $25 to a new vendor.\n" +
      "The ops agent can spend at most $70 per payment. Block payments to fastcash.example. Only on weekdays.",
  );
  expect(Object.fromEntries(changes.map(({ key, sentence }) => [key, sentence]))).toEqual({
    "agents/research-agent/allowedPurchases": "The research agent only buys data APIs and page scraping.",
    newPayeeCapUsd: "Never pay more than $25 to a new vendor.",
    "agents/ops-agent/perPaymentCapUsd": "The ops agent can spend at most $70 per payment.",
    "denyList/fastcash.example": "Block payments to fastcash.example.",
  });
  expect(unsupported).toEqual([{ sentence: "Only on weekdays.", reason: expect.stringContaining("day or the time") }]);
});

test.each([
  ["Remove the cap on new vendors.", "New-payee cap: $5.00 (removed) !"],
  ["Remove the ops agent's cap.", "ops-agent: per-payment cap: $9.00 (removed) !"],
  ["Drop the daily budget for the ops agent.", "ops-agent: $20.00 per day (removed) !"],
  ["The ops agent can spend up to $30 a day.", "ops-agent: $20.00 per day → $30.00 per day !"],
  ["The ops agent no longer needs a mandate.", "ops-agent: mandate: required (removed) !"],
  ["Let the ops agent pay spam.example again.", "ops-agent: spam.example: blocked (removed) !"],
  ["The ops agent can buy anything.", "ops-agent: may only buy: hosting (removed) !"],
  ["Never reset the allowance.", "Allowance resets: weekly → never"],
  ["Limit Big Cloud Co to $5 a day.", "All agents together, to cloud.example: $5.00 per day"],
])("against a stricter policy: %s", async (text, expected) => {
  const policy = parsePolicy({
    ...demoPolicy(),
    newPayeeCapUsd: 5,
    resetPeriod: "weekly",
    knownPayees: [{ payee: "cloud.example", name: "Big Cloud Co" }],
    agents: {
      "ops-agent": {
        perPaymentCapUsd: 9,
        requireMandate: true,
        denyList: ["spam.example"],
        allowedPurchases: ["hosting"],
      },
    },
    budgets: [{ agent: "ops-agent", per: "day", maxUsd: 20 }],
  });
  expect((await compile(text, policy)).shown).toEqual([expected]);
});

test.each(["Block a.example. Trust a.example.", "Cap payments at $5. Cap payments at $6."])(
  "neither side of a contradiction is taken: %s",
  async (text) => {
    const { shown, unsupported } = await compile(text);
    expect(shown).toEqual([]);
    expect(unsupported.map(({ reason }) => reason)).toEqual([
      expect.stringContaining("contradicts"),
      expect.stringContaining("contradicts"),
    ]);
  },
);

test("a rule that already holds is said to, and changes nothing", async () => {
  expect(await compile("Block mixer.example.")).toMatchObject({
    shown: [],
    unsupported: [],
    alreadyInForce: ["Block mixer.example."],
  });
});

test.each([
  ["Never:\n- trust a.example\n- unblock mixer.example", []],
  ["For the ops agent:\n\n1. Block a.example.\n2. No payment over $5.", []],
  ["On weekends:\nLimits:\nTrust a.example. Trust b.example.", []],
  ["Don't\ntrust a.example", []],
  ["Block:\n- a.example\n- b.example", ["a.example: blocked", "b.example: blocked"]],
  ["My rules:\n- Block a.example\n- Trust b.example", ["a.example: blocked", "b.example: trusted !"]],
  ["On weekends:\n- Trust a.example\n\nBlock b.example.", ["b.example: blocked"]],
  ["Raise the allowance to $500. Just for today.", []],
  ["Trust a.example. Only for the ops agent.", []],
  ["Unblock mixer.example. If it is urgent.", []],
  ["Trust a.example. No payment over $5.", ["Per-payment cap: $75.00 → $5.00", "a.example: trusted !"]],
  ["Never pay anyone more than $50 a day.", ["All agents together, to each payee: $50.00 per day"]],
  ["Never let anyone spend more than $50 a day.", ["Each agent: $50.00 per day"]],
  ["Approve payments up to $5.", []],
  ["Never approve payments over $5.", ["Per-payment cap: $75.00 → $5.00"]],
  ["Spend at most $10 on new vendors.", []],
  ["Set the allowance to $10².", []],
  ["The research agent only buys data, avoid images.", []],
  ["The research agent only buys data besides images.", []],
  ["Remove mixer.example from each agent's deny list.", []],
])("the words around a rule decide what it means: %j", async (text, expected) => {
  const { shown, unsupported } = await compile(text);
  expect(shown).toEqual(expected);
  if (expected.length === 0) expect(unsupported).not.toEqual([]);
});

test.each([
  ["Unblock mixer.example for the ops agent.", "all agents share"],
  ["Unblock spam.example.", "ops-agent's own list"],
  ["Let the ops agent pay api.spam.example again.", "entry for spam.example"],
  ["Remove the daily budget.", "No budget has"],
])("a removal that would leave the rule standing is not called already in force: %s", async (text, reason) => {
  const policy = parsePolicy({
    ...demoPolicy(),
    agents: { "ops-agent": { denyList: ["spam.example"] } },
    budgets: [{ agent: "*", per: "day", maxUsd: 20 }],
  });
  const unsupported = [{ reason: expect.stringContaining(reason) }];
  expect(await compile(text, policy)).toMatchObject({ shown: [], alreadyInForce: [], unsupported });
});

const singleSentences = UNDERSTOOD.flatMap(([, wordings]) => wordings).filter(
  (text) => splitSentences(text).length === 1,
);

test("a condition, exception or negation added to any known wording leaves nothing applied", async () => {
  const tails = [
    " unless I say so",
    " except on Fridays",
    " if it is urgent",
    " for now",
    ", but not in March",
    " or not",
  ];
  const heads = ["It is not true that ", "Maybe ", "On weekends, ", "If it rains, "];
  const hedged = singleSentences
    .map((sentence) => sentence.replace(/^- |[.!]$/g, ""))
    .flatMap((text) => [...tails.map((tail) => text + tail), ...heads.map((head) => head + text)])
    .flatMap(splitSentences);
  const policy = demoPolicy();
  const { readings } = await offlineCompiler.compile(hedged, { policy, agents: Object.keys(policy.agents) });
  expect(readings).toHaveLength(hedged.length);
  expect(readings.filter(({ edits }) => edits.length > 0).map(({ index }) => hedged[index])).toEqual([]);
});

test("every sentence of any text is accounted for", async () => {
  const piece = fc.oneof(
    fc.constantFrom(...singleSentences, ...REFUSED.flatMap(([, wordings]) => wordings)),
    fc.string({ unit: "binary" }),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(piece, { maxLength: 6 }), async (pieces) => {
      const { sentences, changes, alreadyInForce, unsupported } = await compile(pieces.join("\n\n"));
      const accounted = [
        ...changes.map(({ sentence }) => sentence),
        ...alreadyInForce,
        ...unsupported.map(({ sentence }) => sentence),
      ];
      expect(new Set(accounted)).toEqual(new Set(sentences));
    }),
    { seed: 5, numRuns: 150 },
  );
});
