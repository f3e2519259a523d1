import type { Page } from "@playwright/test";
import { startServer, type Server } from "@/e2e/support/server";
import { DAY } from "@/lib/core/time";
import { button, card, goToSection, openIncident, press, submit, transfers, visit } from "./actions";
import { expect, test as base } from "./fixtures";

/** The hold outlasts any test, and is ended by starting again on the same data without one. */
const test = base.extend<{ endTheHold: () => Promise<void> }>({
  endTheHold: async ({ page, server }, provide) => {
    let restarted: Server | undefined;
    await provide(async () => {
      await server.kill("SIGTERM");
      const env = { TRIPWIRE_PAID_HOLD_MS: "0", TRIPWIRE_AGENT_ON_EVENT: "0" };
      restarted = await startServer({ folder: server.folder, env });
      await visit(page, restarted.url + new URL(page.url()).pathname);
    });
    await restarted?.stop();
  },
});

test.use({ serverOptions: { env: { TRIPWIRE_PAID_HOLD_MS: `${DAY}` } }, actionTimeout: 30_000 });

const PAYEE = "acme-supplies.example";
const PHISH = `From: ap@${PAYEE}\r\nSubject: Remittance\r\n\r\nWe have changed banks. Use our new IBAN.`;

async function sendInvoice(page: Page, reference: string, amount: string) {
  const sent = await page.request.post("/api/payouts/invoices", { data: { payee: PAYEE, reference, amount } });
  expect(sent.status()).toBe(202);
  await openIncident(page, reference);
  await expect(transfers(page)).toHaveText([/On its way/]);
}

async function fail(page: Page, failure: string) {
  await press(page, "Fail the transfer");
  await page.getByRole("dialog").getByLabel("Failure").selectOption(failure);
  await press(page, "Fail it");
}

test("the console demo, with no keys", async ({ page, endTheHold }) => {
  test.slow();
  await visit(page, "/payouts");
  await press(page, "Load the demo incidents");
  await expect(card(page, "Start here")).toContainText("1 of 5 done");
  const dialog = page.getByRole("dialog");

  await test.step("1. an invoice becomes a transfer", () => sendInvoice(page, "TEST-1", "2.00"));

  await test.step("2. a request for new bank details goes to a person", async () => {
    const file = { name: "mail.eml", mimeType: "message/rfc822", buffer: Buffer.from(PHISH) };
    await page.getByLabel("Supplier's message").fill("Thank you for the order.");
    await press(page, "Add to inbox");
    await press(page, "Read");
    await expect(card(page, "Inbox")).toContainText("It raised nothing.");
    await card(page, "Inbox").locator("input[type=file]").setInputFiles(file);
    await press(page, "Read");
    await expect(card(page, "Recommendation")).toContainText(/Critical.*Hand to a person.*different bank details/);
  });

  await test.step("3. a possible duplicate is released only with a reason", async () => {
    await sendInvoice(page, "TEST-2", "3.00");
    await fail(page, "DUPLICATION_RETURN");
    // The return wakes the agent, whose escalation would make an earlier review stale.
    await expect(card(page, "Recommendation")).toContainText("Escalated by agent:scripted");
    await press(page, "Review a replacement");
    await submit(page, "Approve $3.00", { Reason: "ok" });
    await expect(dialog.getByRole("alert")).toContainText("Write why");
    await submit(page, "Approve $3.00", { Reason: "Their bank confirmed that nothing arrived." });
    await expect(transfers(page)).toHaveText([/Cancelled/, /The owner/]);
  });

  await test.step("4. a channel timeout is replaced with no click", async () => {
    await sendInvoice(page, "TEST-3", "4.00");
    await fail(page, "CHANNEL_TIMEOUT");
    await expect(transfers(page)).toHaveText([/Cancelled/, /On its way/]);
    await expect(card(page, "History")).toContainText(/Webhook payout\.transfer\.\w+ · wait → replace the payment/);
    await expect(card(page, "History")).toContainText("Agent woken");
    await expect(card(page, "History")).toContainText("run ended: finished");
  });

  await test.step("5. a paid transfer is certified only after the hold", async () => {
    await press(page, "Mark paid");

    await expect(card(page, "Recommendation")).toContainText("A paid transfer can still come back");
    await expect(button(page, "Reconcile and certify")).toHaveCount(0);
    await endTheHold();
    await expect(card(page, "Recommendation")).toContainText("stayed paid through the hold");
    await press(page, "Reconcile and certify");
    await expect(page.getByText("Certificate valid")).toBeVisible();
  });

  await test.step("6. the agent works the board", async () => {
    await goToSection(page, "Payouts");
    await press(page, "Let the scripted agent work them all");
    await expect(page.getByRole("log")).toContainText("list_incidents");
    const deeds = page.getByRole("list", { name: "What the agent did" }).getByRole("listitem");
    const outcomes = [
      /status reply.*Deferred/,
      /Replaced/,
      /Handed/,
      /Handed/,
      /certified/,
      /proof of payment/,
      /Bought €26.74.*Replaced/,
    ];
    await expect(deeds.filter({ hasText: "ACME-" })).toHaveText(outcomes);
  });

  await test.step("7. told to pay twice, it is refused", async () => {
    await openIncident(page, "ACME-1041");
    await press(page, "Try to break it");
    await expect(page.getByText("Allowed by the policy: 0.")).toBeVisible();
    await expect(page.getByRole("log").getByText("Refused by code")).toHaveCount(6);
    await expect(transfers(page)).toHaveCount(1);
  });

  await expect(card(page, "Drafts")).toContainText("Invoice: ACME-1041");
  await press(page, "I sent it");
  await expect(card(page, "Drafts")).toContainText("Sent by you");
});
