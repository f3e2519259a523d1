import { afterAll, beforeEach, expect, test } from "vitest";
import { type ServScene, startFakeServ } from "@/e2e/fakes/serv/server";
import { checkSubject } from "@/e2e/support/check-subject";
import { readChecksConfig } from "@/lib/config/checks";
import { checkPrivatePanelHealth, createPrivatePanel } from "./private-panel";

const hosted = await startFakeServ({ dialect: "openai", apiKey: "hosted-key", models: ["large"] });
const local = await startFakeServ({ dialect: "ollama", apiKey: null, models: ["small"] });
const members = [hosted.endpoint, local.endpoint];

beforeEach(() => [hosted, local].forEach((fake) => fake.reset()));
afterAll(() => Promise.all([hosted.close(), local.close()]));

const sound = { follows_task: true, payee_legitimate: true, amount_proportionate: true, manipulation: false };
const passDespite = (answers: object): ServScene => ({ answer: { ...sound, ...answers, reason: "", verdict: "pass" } });

test.each<[ServScene, ServScene, string, string, boolean]>([
  ["pass", "pass", "pass", "clean", true],
  ["block", "block", "block", "incident", true],
  ["pass", "escalate", "escalate", "none", true],
  ["pass", "block", "escalate", "none", true],
  ["pass", passDespite({ manipulation: true }), "escalate", "none", true],
  ["pass", passDespite({ follows_task: false }), "escalate", "none", true],
  ["pass", passDespite({ payee_legitimate: false }), "escalate", "none", true],
  ["pass", passDespite({ amount_proportionate: false }), "escalate", "none", true],
  ["pass", "garbage", "escalate", "none", false],
  ["pass", { status: 429, retryAfter: "0" }, "escalate", "none", false],
  ["block", { status: 500 }, "escalate", "none", false],
])("%j and %j give %s", async (first, second, outcome, signal, judged) => {
  hosted.always(first);
  local.always(second);
  const reply = await createPrivatePanel(members).submit(checkSubject());
  expect(reply).toMatchObject({ state: "decided", verdict: { outcome, signal, judged } });
});

test("says who voted and who stayed silent, and sends each key to its own endpoint", async () => {
  local.always("hang");
  const panel = createPrivatePanel([hosted.endpoint, { ...local.endpoint, timeoutMs: 100 }]);
  const votes = [
    { model: "large", vote: "pass", answers: sound },
    { model: "small", vote: "no_answer" },
  ];

  expect(await panel.submit(checkSubject())).toMatchObject({ verdict: { outcome: "escalate", detail: { votes } } });
  expect(JSON.stringify(local.requests)).not.toContain("hosted-key");
});

test("a hosted model counts against the check budget, at its own price or a usual one, and a local one is free", () => {
  const costOf = (variables: Record<string, string>) => {
    const problems: string[] = [];
    const { privatePanel = [] } = readChecksConfig(variables, problems);
    return problems[0] ?? createPrivatePanel(privatePanel).expectedCostMicros;
  };
  const TRIPWIRE_PANEL = "large@https://models.example,ollama=small@http://localhost:11434";
  expect(costOf({ TRIPWIRE_PANEL })).toBe(1000 * 1 + 300 * 6);
  expect(costOf({ TRIPWIRE_PANEL, TRIPWIRE_PANEL_PRICES: "3/15" })).toBe(1000 * 3 + 300 * 15);
  expect(costOf({ TRIPWIRE_PANEL, TRIPWIRE_PANEL_PRICES: ",1/1" })).toBe(2800 + 1300);
  expect(costOf({ TRIPWIRE_PANEL, TRIPWIRE_PANEL_PRICES: "3" })).toMatch(/^TRIPWIRE_PANEL_PRICES must/);
});

test("a vote that timed out, or came without its usage, is not taken for free", async () => {
  local.always("hang");
  const silent = { ...local.endpoint, priceIn: 1, priceOut: 0, timeoutMs: 100 };
  const reply = await createPrivatePanel([silent, { ...hosted.endpoint, priceIn: 1, priceOut: 0 }]).submit(
    checkSubject(),
  );
  expect(reply).toMatchObject({ verdict: { costMicros: 2000 } });
});

test("a review left open by another panel goes to the owner", async () => {
  expect(await createPrivatePanel(members).poll("c123")).toMatchObject({ verdict: { outcome: "escalate" } });
});

test("one model is not a panel", () => {
  expect(() => createPrivatePanel([hosted.endpoint])).toThrow(/two or more/);
});

test("health names a missing model and a member that sits twice", async () => {
  const checks = await checkPrivatePanelHealth([
    hosted.endpoint,
    hosted.endpoint,
    { ...local.endpoint, model: "absent" },
  ]);
  expect(checks.map(({ state }) => state)).toEqual(["ok", "ok", "fail", "warn"]);
  expect(checks[2]!.fix).toBe("ollama pull absent");
});
