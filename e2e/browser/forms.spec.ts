import type { Locator } from "@playwright/test";
import { anIntent } from "@/e2e/support/intents";
import { card, press, submit, visit } from "./actions";
import { checkPage } from "./check-page";
import { expect, test } from "./fixtures";

const policy = {
  allowanceUsd: 1000,
  perPaymentCapUsd: 75,
  ownerMinUsd: 1.125,
  autoPause: false,
  knownPayees: ["searchapi.example", { payee: "meter.example", name: "Meter", metered: true, payTo: "rotating" }],
  denyList: ["junk.example", "worse.example"],
  agents: { "ops.eu": { perPaymentCapUsd: 5, allowedPurchases: ["data, maps", "hosting"], requireMandate: true } },
  budgets: [{ agent: "*", per: "week", maxUsd: 20, maxCount: 1500 }],
  payouts: { reserveFloors: { EUR: 1000.5, JPY: 5000 }, fundingSources: [] },
};
test.use({ serverOptions: { policy } });

const suggestionsOf = (field: Locator) =>
  field.evaluate((input: HTMLInputElement) => [...input.list!.options].map(({ value }) => value));

test("the policy form changes only what was edited, says what is wrong beside it, and keeps the edits", async ({
  page,
}) => {
  await visit(page, "/policy/edit");
  const allowance = page.getByLabel("Allowance ($)", { exact: true });
  await allowance.fill("50");
  await press(page, "Preview changes");
  await expect(page.getByLabel("Per-payment cap")).toBeFocused();
  await expect(page.getByLabel("Per-payment cap")).toHaveAccessibleDescription(/^This is above.*raise “Allowance”\./);

  await allowance.fill("$1,250.00");
  await page.getByLabel("May never pay").fill("not/a/payee!");
  await press(page, "Preview changes");
  await expect(page.getByLabel("May never pay")).toHaveAttribute("aria-invalid", "true");
  await checkPage(page, "policy-values-refused");

  await page.getByLabel("May never pay").clear();
  await press(page, "Preview changes");
  await expect(card(page, "What will change").getByRole("listitem")).toHaveText([/Allowance.*\$1,250/]);

  await page.goBack();
  await expect(allowance).toHaveValue("1250");
  await press(page, "Start again");
  await expect(allowance).toHaveValue("1000");
});

test("a form suggests agents and payees, and keeps what was typed when it is refused", async ({ page, server }) => {
  await server.call("POST", "/api/intents", anIntent({ agentId: "tide-agent" }));
  await visit(page, "/agents/mandates");
  await press(page, "New mandate");
  const [agent, payees] = [page.getByLabel("Agent", { exact: true }), page.getByLabel("Only these payees")];
  await agent.fill("TIDE");
  await expect.poll(() => suggestionsOf(agent)).toContain("tide-agent");
  await payees.fill("a.example, search");
  await expect.poll(() => suggestionsOf(payees)).toContain("a.example, searchapi.example");

  await submit(page, "Issue mandate", { Total: "1.250" });
  await expect(page.getByLabel("Task")).toHaveAccessibleDescription(/^Fill this in/);
  await expect(page.getByLabel("Total")).toHaveAttribute("aria-invalid", "true");
  await checkPage(page, "mandate-refused");

  await agent.fill("tide-agnet");
  await payees.clear();
  await submit(page, "Issue mandate", { Task: "Look up tide tables", Total: "25,00" });
  await expect(agent).toHaveAccessibleDescription(/^No such agent\. Did you mean tide-agent\?/);
  await agent.fill("tide-agent");
  await submit(page, "Issue mandate");
  await expect(page.getByRole("listitem").filter({ hasText: "Look up tide tables" })).toContainText("of $25.00");
});
