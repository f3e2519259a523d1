import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { enterToken, press, submit } from "./actions";
import { expect, signIn, TOKENS, withBusyServer } from "./busy-server";

const test = withBusyServer();

async function open(page: Page, path: string) {
  await signIn(page, "owner");
  const listening = page.waitForResponse(/\/api\/events/);
  await page.goto(path);
  await listening;
}

async function confirm(page: Page, name: string, confirmation: string) {
  await press(page, name);
  await submit(page, confirmation);
}

test("an alert's link survives sign-in, and the payment is approved and then reported from it", async ({
  page,
  busy,
}) => {
  await page.goto(`/r/${busy.ids.waiting}`);
  await enterToken(page, TOKENS.owner);
  await page.getByRole("button", { name: "Approve $60.00" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toContainText("Paid");
  await confirm(page, "Report a problem", "Report it");
  await expect(page.getByText("Reported as a problem")).toBeVisible();
});

test("payments that wait for one reason are one row, and a paused agent is let go", async ({ page, busy }) => {
  await open(page, "/inbox");
  const queue = page.getByRole("region", { name: "Needs you" });
  await expect(queue.getByRole("link", { name: /GPU Rental/ })).toHaveText("$63.00 in 2 payments to GPU Rental");
  const unpause = queue.getByRole("button", { name: "Unpause" });
  const place = await unpause.boundingBox();
  await press(page, "Decline all");
  await expect(page.getByRole("dialog")).toContainText(/\$31\.00.*\$32\.00/);
  await submit(page, "Decline all");
  // The rows below stay where they were while the answered one is let go.
  await page.waitForFunction(() => document.body.innerText.includes("No longer waiting"));
  expect(await unpause.boundingBox()).toEqual(place);
  await expect(queue).not.toContainText("GPU Rental");
  const { body } = await busy.server.call("GET", "/api/receipts?payee=gpu-rental.example");
  expect(body.receipts).toMatchObject([{ code: "declined" }, { code: "declined" }]);

  await unpause.click();
  await expect(queue).not.toContainText("runaway-agent");
});

test("unconfirmed payments are resolved in bulk, and only those ticked", async ({ page, busy }) => {
  await open(page, "/payments?status=payment_unknown");
  const rows = page.locator("tbody tr");
  await rows.first().getByRole("checkbox").check();
  await confirm(page, "Mark not paid", "Mark not paid");
  await expect(rows).toHaveCount(2);
  await page.getByLabel("Select all").check();
  await confirm(page, "Mark paid", "Mark paid");
  await expect(rows).toHaveCount(0);
  const replies = await Promise.all(busy.ids.unconfirmed.map((id) => busy.server.call("GET", `/api/receipts/${id}`)));
  expect(replies.map(({ body }) => body.payment.state)).toEqual(["paid", "paid", "not_paid"]);
});

test("the keyboard finds a payment, and the export holds what the search found", async ({ page, busy }) => {
  await open(page, "/ledger");
  await page.keyboard.type("gp");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Payments");
  await page.keyboard.type("/acme-billing\n");
  await expect(page).toHaveURL(/q=acme-billing/);
  await expect(page.locator("tbody tr")).toHaveCount(1);

  const download = page.waitForEvent("download");
  await page.getByRole("link", { name: "Export CSV" }).click();
  const lines = readFileSync(await (await download).path(), "utf8")
    .trim()
    .split("\r\n");
  expect(lines.map((line) => line.split(",")[0])).toEqual(["id", busy.ids.paid]);

  await page.keyboard.type("j\n");
  await expect(page).toHaveURL(`/r/${busy.ids.paid}`);
});

test("a payee is blocked through a previewed change of policy", async ({ page, busy }) => {
  await open(page, "/payees/transcribe.example");
  await confirm(page, "Block", "Apply");
  await expect(page.getByRole("heading", { level: 1 })).toContainText("Blocked");
  expect((await busy.server.call("GET", "/api/state")).body.policy.denyList).toContain("transcribe.example");
});

test("the halt shows its reason until it is lifted, and the ledger still verifies", async ({ page, busy }) => {
  await open(page, "/ledger");
  await page.getByRole("button", { name: "Halt" }).click();
  await page.getByLabel("Reason").fill("A key leaked");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alert").filter({ hasText: "Tripwire is halted" })).toContainText("A key leaked");
  await confirm(page, "Resume", "Resume");
  await expect(page.getByRole("button", { name: "Halt" })).toBeVisible();
  expect((await busy.server.call("GET", "/api/state")).body.halt).toBeNull();

  await page.getByRole("button", { name: "Verify" }).click();
  await expect(page.getByText("The ledger is intact")).toBeVisible();
});

test("health is checked on demand, the theme is kept, and signing out ends the session", async ({ page }) => {
  await open(page, "/settings");
  await page.getByRole("button", { name: "Run checks" }).click();
  await expect(page.getByRole("region", { name: "Health" })).toContainText("Task check");

  await page.getByRole("button", { name: "Dark theme" }).click();
  await open(page, "/");
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");

  await page.getByRole("button", { name: "Sign out" }).click();
  await expect(page).toHaveURL(/\/login/);
  expect((await page.request.get("/api/state")).status()).toBe(401);
});
