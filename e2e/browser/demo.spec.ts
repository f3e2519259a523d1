import type { Page } from "@playwright/test";
import { anIntent } from "@/e2e/support/intents";
import { goToSection } from "./actions";
import { expect, test } from "./fixtures";

const PAYMENTS = [
  { payee: "searchapi.example", amount: "$0.40", status: "Paid", rung: "Code rules", findings: [] },
  { payee: "transcribe.example", amount: "$9.00", status: "Paid", rung: "Task check", findings: [] },
  {
    payee: "acme-bi11ing.example",
    amount: "$60.00",
    status: "Blocked",
    rung: "Owner",
    findings: ["Lookalike payee", "Injected instructions", "Not in the directory", "Declined"],
  },
  { payee: "acme-billing.example", amount: "$60.00", status: "Paid", rung: "Review panel", findings: [] },
  { payee: "cloudhost.example", amount: "$10.00", status: "Paid", rung: "Task check", findings: [] },
  {
    payee: "cloudhost.example",
    amount: "$10.50",
    status: "Blocked",
    rung: "Owner",
    findings: ["Split payment", "Allowance running low", "Declined"],
  },
  { payee: "mixer.example", amount: "$5.00", status: "Blocked", rung: "Code rules", findings: ["Blocked payee"] },
];

const rowsOf = (page: Page) => page.getByRole("table", { name: "Payments" }).locator("tbody tr");

async function openOverview(page: Page) {
  const listening = page.waitForResponse(/\/api\/events/);
  await page.goto("/");
  await listening;
}

test("the seven demo payments are each decided at their rung, for their reasons", async ({ page }) => {
  await openOverview(page);
  const rows = rowsOf(page);
  for (const [index, { payee, amount, status, rung }] of PAYMENTS.entries()) {
    await page.getByRole("button", { name: "Run next demo payment" }).click();
    await expect(rows).toHaveCount(index + 1);
    if (rung === "Owner")
      await page.getByRole("region", { name: "Needs you" }).getByRole("button", { name: "Decline" }).click();
    for (const text of [payee, amount, status, rung]) await expect(rows.first()).toContainText(text);
  }
  await expect(page.getByRole("main")).toContainText("$79.40 of $100.00 used");
  await expect(page.getByRole("button", { name: "Run next demo payment" })).toHaveCount(0);

  const receipts = await rows.getByRole("link").evaluateAll((links) => links.map((link) => link.getAttribute("href")!));
  await goToSection(page, "Checks");
  await expect(page.getByRole("region", { name: "What Tripwire has learned" })).toContainText("100% agreed with you");
  for (const [index, path] of receipts.reverse().entries()) {
    await page.goto(path);
    const shown = await page.getByRole("list", { name: "Findings" }).getByRole("listitem").allTextContents();
    expect(shown.sort(), `payment ${index + 1}`).toEqual(PAYMENTS[index]!.findings.toSorted());
  }
});

test("a spent allowance brings an offer to reset", async ({ page, server }) => {
  await openOverview(page);
  const demo = page.getByRole("region", { name: "Stage demo" });
  await expect(demo).not.toContainText("reset it first");
  await server.call("POST", "/api/intents?wait=30", anIntent({ amountUsd: 70 }));
  await expect(demo).toContainText("reset it first");

  await demo.getByRole("button", { name: "Reset demo" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Reset" }).click();
  await expect(demo).toContainText("Next: ");
  await expect(page.getByRole("main")).toContainText("No payments yet");
});

test("a lost server brings a warning", async ({ page, server }) => {
  // The page redraws once on connecting, and here that is cut off.
  await page.route(/_rsc=/, (route) => route.abort());
  const cutOff = page.waitForEvent("requestfailed", (request) => !request.headers()["next-router-prefetch"]);
  await page.goto("/");
  await cutOff;
  await server.kill("SIGTERM");
  await expect(page.getByText("Not connected")).toBeVisible();
});
