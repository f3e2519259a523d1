import type { Page } from "@playwright/test";
import { anIntent } from "@/e2e/support/intents";
import type { Server } from "@/e2e/support/server";
import { card, visit } from "./actions";
import { expect, test } from "./fixtures";

const SENTENCES = [
  "The research agent only buys data APIs and page scraping.",
  "Never pay more than $25 to a new vendor.",
  "The ops agent can spend at most $70 per payment.",
  "Block payments to fastcash.example.",
];

async function codesFor(server: Server, fields: Record<string, unknown>): Promise<string[]> {
  const { id } = (await server.call("POST", "/api/intents", anIntent(fields))).body;
  return (await server.call("GET", `/api/receipts/${id}`)).body.steps[0].codes;
}

async function apply(page: Page) {
  await card(page, "Preview").getByRole("button", { name: "Apply" }).click();
  await expect(card(page, "Preview")).toBeHidden();
}

test("four sentences become four rules that bind the next payment; one is removed and rolled back", async ({
  page,
  server,
}) => {
  await visit(page, "/policy");
  await page.getByLabel("Your rules").fill(`${SENTENCES.join(" ")} Only on weekdays.`);
  await page.getByRole("button", { name: "Preview" }).click();
  await expect(card(page, "Preview")).toContainText("Read offline");
  await expect(card(page, "What will change").getByRole("listitem")).toHaveCount(4);
  await expect(card(page, "Not expressed")).toContainText("Only on weekdays.");
  await page.getByLabel("Your rules").fill("Cap payments at $30.");
  await expect(page.getByRole("button", { name: "Apply" })).toHaveCount(0);
  await page.getByLabel("Your rules").fill(`${SENTENCES.join(" ")} Only on weekdays.`);
  await apply(page);
  await expect(page.getByLabel("Your rules")).toHaveValue("Only on weekdays.");
  for (const sentence of SENTENCES) await expect(card(page, "Rules in force")).toContainText(sentence);

  expect(await codesFor(server, { category: "furniture", purpose: "A desk" })).toEqual(["outside_allowed_purchases"]);
  expect(await codesFor(server, { payee: "fresh.example", amountUsd: 25.01 })).toEqual(["over_new_payee_cap"]);
  expect(await codesFor(server, { agentId: "ops-agent", amountUsd: 70.01 })).toEqual(["over_agent_cap"]);
  expect(await codesFor(server, { payee: "fastcash.example" })).toEqual(["payee_denied"]);
  expect(await codesFor(server, {})).toEqual([]);

  const whatIf = card(page, "What would happen?");
  await whatIf.getByLabel("Payee").fill("fastcash.example");
  await whatIf.getByLabel("Amount").fill("2");
  await whatIf.getByRole("button", { name: "Test it" }).click();
  await expect(whatIf).toContainText("It would be blocked");

  await page.getByRole("button", { name: "Remove fastcash.example" }).click();
  await expect(card(page, "What will change")).toContainText("Loosens");
  await expect(card(page, "On your past payments")).toContainText("1 freed");
  await apply(page);
  await expect(card(page, "Rules in force")).not.toContainText("fastcash.example");

  await page.getByRole("link", { name: "Versions" }).click();
  await page.getByRole("button", { name: "Roll back to version 2" }).click();
  await apply(page);
  await expect(card(page, "Rules in force")).toContainText("Version 4");
  await expect(card(page, "Rules in force")).toContainText("Block payments to fastcash.example.");
});

test("a budget from the form runs as a shadow and is promoted; a mandate is issued and revoked", async ({
  page,
  server,
}) => {
  await visit(page, "/policy/edit");
  await page.getByRole("button", { name: "Add budget" }).click();
  await page.getByLabel("Most dollars").fill("lots");
  await page.getByRole("button", { name: "Preview changes" }).click();
  await expect(page.getByLabel("Most dollars")).toHaveAccessibleDescription(/Type (an|the) amount/);
  await page.getByLabel("Most dollars").fill("0.05");
  await page.getByRole("button", { name: "Preview changes" }).click();
  await page.getByRole("button", { name: "Run as a shadow" }).click();
  await expect(card(page, "Shadow draft")).toContainText("No payment has arrived");

  expect(await codesFor(server, {})).toEqual([]);
  await expect(card(page, "Shadow draft")).toContainText("1 now blocked");
  await page.getByRole("button", { name: "Promote" }).click();
  await apply(page);
  await expect(card(page, "Shadow draft")).toBeHidden();
  expect(await codesFor(server, {})).toEqual(["over_budget"]);

  await visit(page, "/agents/mandates");
  await page.getByRole("button", { name: "New mandate" }).click();
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Agent", { exact: true }).fill("research-agent");
  await dialog.getByLabel("Task").fill("Look up tide tables");
  await dialog.getByLabel("Total").fill("$5");
  await dialog.getByRole("button", { name: "Issue mandate" }).click();
  await page.getByRole("button", { name: "Revoke" }).click();
  await dialog.getByRole("button", { name: "Revoke" }).click();
  await expect(page.getByRole("listitem").filter({ hasText: "Look up tide tables" })).toContainText("Revoked");
});
