import { anIntent } from "@/e2e/support/intents";
import { demoPolicy } from "@/lib/ladder/demo-policy";
import { goToSection, visit } from "./actions";
import { expect, test } from "./fixtures";

test.use({ serverOptions: { policy: { ...demoPolicy(), ownerMinUsd: 0.05 } } });

test("a declined payment becomes a lesson that stops the next one", async ({ page, server }) => {
  const openNewPayment = async () =>
    visit(page, `/r/${(await server.call("POST", "/api/intents", anIntent())).body.id}`);

  await openNewPayment();
  await page.getByRole("button", { name: "Decline" }).click();
  await page.getByRole("button", { name: "Make it a lesson" }).click();
  await page.getByRole("button", { name: "Save lesson" }).click();
  await expect(page.getByRole("link", { name: "See lessons" })).toBeVisible();

  await openNewPayment();
  await expect(page.getByText("Blocked by a lesson. Nothing was paid.")).toBeVisible();

  await goToSection(page, "Lessons");
  const lesson = page.getByRole("region", { name: "On payments" }).getByRole("listitem");
  await expect(lesson).toContainText("Fired once");
  await lesson.getByRole("button", { name: "Edit" }).click();
  await page.getByLabel("When it matches").selectOption("ask");
  await page.getByRole("button", { name: "Save lesson" }).click();
  await expect(page.getByRole("dialog")).toBeHidden();
  await expect(lesson).toContainText(/^Ask/);

  const trial = page.getByRole("region", { name: "Try a payment" });
  await trial.getByLabel("Payee").fill("https://api.SearchAPI.example/v1");
  await trial.getByRole("button", { name: "Try it" }).click();
  await expect(trial).toContainText("The payment waits for you");

  await lesson.getByRole("button", { name: "Delete" }).click();
  await page.getByRole("button", { name: "Delete it" }).click();
  await expect(page.getByText("No lessons yet")).toBeVisible();
});
