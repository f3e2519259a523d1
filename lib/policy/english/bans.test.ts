import { expect, test } from "vitest";
import { demoPolicy } from "@/lib/ladder/demo-policy";
import { draftFrom } from "./draft";
import { offlineCompiler } from "./offline-compiler";

async function compile(sentence: string, policy = demoPolicy()) {
  const context = { policy, agents: Object.keys(policy.agents), bareHosts: [] };
  return draftFrom([sentence], (await offlineCompiler.compile([sentence], context)).readings, context);
}

test.each([
  ["No gift cards", ["gift cards"]],
  ["Gift cards are not allowed.", ["Gift cards"]],
  ["Ban gift cards, NFTs and alcohol.", ["gift cards", "NFTs", "alcohol"]],
  ["No gambling or crypto purchases.", ["gambling", "crypto"]],
])("%s bans a kind for all agents", async (sentence, deniedPurchases) => {
  expect((await compile(sentence)).policy).toEqual({ ...demoPolicy(), deniedPurchases });
});

test("a ban is lifted, and small change is limited, in the words that set them", async () => {
  const strict = {
    ...demoPolicy(),
    deniedPurchases: ["gift cards", "NFTs"],
    smallChange: { underUsd: 1, perDayUsd: 5 },
  };
  expect((await compile("Allow gift cards again.", strict)).policy.deniedPurchases).toEqual(["NFTs"]);
  expect((await compile("Small change is limited to $2 a day.", strict)).policy.smallChange?.perDayUsd).toBe(2);
});

test.each([
  "Only ask me over $5",
  "Only ask me about payments above $5.",
  "Ask me only when it's more than five dollars.",
  "Only check with me before spending more than $5.",
])("%s asks from that amount and not under it", async (sentence) => {
  expect((await compile(sentence)).policy).toMatchObject({ ownerMinUsd: 5, smallChange: { underUsd: 5 } });
});

test.each([
  "The ops agent may not buy anything.",
  "The ops agent cannot make any purchases.",
  "Don't let the ops agent spend anything.",
  "Stop the ops agent from buying anything.",
  "No purchases for the ops agent.",
])("%s caps that agent alone at nothing", async (sentence) => {
  const { agents } = demoPolicy();
  const capped = { ...agents["ops-agent"], perPaymentCapUsd: 0 };
  expect((await compile(sentence)).policy).toEqual({ ...demoPolicy(), agents: { ...agents, "ops-agent": capped } });
});

test.each([
  ["The research agent never buys hosting.", /only for all agents/],
  ["No gift cards for the ops agent.", /only for all agents/],
  ["No exceptions.", /does not know/],
  ["No limits.", /does not know/],
  ["No gift cards over $50.", /does not know/],
  ["No gift cards unless I say so.", /condition/],
  ["Only ask me under $5.", /does not know/],
  ["Only ask me over $5 for the ops agent.", /does not know/],
  ["The ops agent may not buy anything on weekends.", /day or the time/],
])("%s changes nothing, and says why", async (sentence, reason) => {
  const unsupported = [{ sentence, reason: expect.stringMatching(reason) }];
  expect(await compile(sentence)).toEqual(expect.objectContaining({ policy: demoPolicy(), unsupported }));
});
