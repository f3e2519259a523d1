import type { Page } from "@playwright/test";
import { button, card, goToSection, openIncident, press, submit, transfers, visit } from "./actions";
import { signIn, TOKENS } from "./busy-server";
import { checkPage, complaintsOf } from "./check-page";
import { expect, test } from "./fixtures";

const env = {
  TRIPWIRE_OWNER_TOKEN: TOKENS.owner,
  TRIPWIRE_VIEWER_TOKEN: TOKENS.viewer,
  TRIPWIRE_PAID_HOLD_MS: "0",
  TRIPWIRE_AGENT_ON_EVENT: "0",
};
test.use({ serverOptions: { env }, actionTimeout: 30_000 });

const REASON = "The supplier's bank confirmed by phone that nothing arrived.";

const advice = (page: Page) => card(page, "Recommendation").locator("[role=status], [role=alert]").first();

async function loadDemo(page: Page) {
  await signIn(page, "owner");
  await visit(page, "/payouts");
  await press(page, "Load the demo incidents");
  await expect(card(page, "Incidents").getByRole("link", { name: /^ACME-/ })).toHaveCount(7);
}

test("a person works the seven demo incidents to their outcomes", async ({ page, baseURL }) => {
  test.slow();
  const complaints = complaintsOf(page, baseURL!);
  await loadDemo(page);

  await test.step("in flight: wait", async () => {
    await openIncident(page, "ACME-1041");
    await expect(advice(page)).toContainText(/^Wait.*could pay twice/);
    await expect(button(page, /Replace the payment|Review a replacement/)).toHaveCount(0);
  });

  await test.step("a passing fault: replace once", async () => {
    await openIncident(page, "ACME-1042");
    await press(page, "Replace the payment");
    await expect(transfers(page)).toHaveText([/Cancelled/, /On its way/]);
    await expect(button(page, "Replace the payment")).toHaveCount(0);
  });

  await test.step("a possible duplicate: only with a written reason", async () => {
    await openIncident(page, "ACME-1043");
    await expect(advice(page)).toContainText("Hand to a person");
    await expect(button(page, "Replace the payment")).toHaveCount(0);
    await press(page, "Review a replacement");
    await expect(page.getByRole("dialog")).toContainText(/overriding.*Fingerprint [0-9a-f]{64}/);
    await submit(page, "Approve $140.00", { Reason: "ok" });
    await expect(page.getByRole("dialog").getByRole("alert")).toContainText("Write why");
    await checkPage(page, "payout-approval");
    await submit(page, "Approve $140.00", { Reason: REASON });
    await expect(transfers(page)).toHaveText([/Cancelled/, new RegExp(`The owner.*${REASON}`)]);
  });

  await test.step("new bank details: escalate", async () => {
    await openIncident(page, "ACME-1044");
    await press(page, "Read");
    await expect(advice(page)).toContainText(/^Hand to a person.*different bank details/);
    await press(page, "Escalate");
    await submit(page, "Escalate", { Reason: "Calling the supplier on the number we hold." });
    await expect(button(page, "Resume automation")).toBeVisible();
    await expect(transfers(page)).toHaveText([/Cancelled/]);
  });

  await test.step("paid: certify, and revoke on a late return", async () => {
    await openIncident(page, "ACME-1045");
    await press(page, "Reconcile and certify");
    await expect(page.getByText("Certificate valid")).toBeVisible();
    await press(page, "Return it late");
    await submit(page, "Fail it");
    await expect(page.getByRole("alert").filter({ hasText: "Certificate revoked" })).toBeVisible();
    await page.getByRole("link", { name: "Open the certificate" }).click();
    await expect(page.getByRole("heading", { level: 1 })).toHaveText("Void certificate");
    await expect(page.getByRole("main")).not.toContainText(/Received|PAID/);
  });

  await test.step("paid but disputed: no certificate until the owner clears it", async () => {
    await openIncident(page, "ACME-1046");
    await press(page, "Read");
    await expect(advice(page)).toContainText("Send proof of payment");
    await expect(button(page, "Reconcile and certify")).toHaveCount(0);
    await press(page, "Draft a reply");
    await expect(card(page, "Drafts")).toContainText("Proof of payment");
    await press(page, "Enter evidence");
    for (const box of await page.getByRole("dialog").getByRole("checkbox").all()) await box.uncheck();
    await submit(page, "Save", { Reason: "They found the credit on a second statement." });
    await expect(advice(page)).toContainText("Reconcile and certify");
  });

  await test.step("a short wallet: fund, replace and certify", async () => {
    await openIncident(page, "ACME-1047");
    await expect(card(page, "Funding")).toContainText(/Buy €[\d.]+ for about \$/);
    await checkPage(page, "payout");
    await press(page, "Review a conversion");
    await submit(page, /^Approve \$/, { Reason: "The rate is in line with the market today." });
    for (const step of ["Replace the payment", "Mark paid", "Reconcile and certify"]) await press(page, step);
    await page.getByRole("link", { name: "Open the certificate" }).click();
    await expect(page.getByRole("table", { name: /^Transfer/ })).toHaveCount(2);
    await expect(page.getByRole("table", { name: /^Conversion/ }).locator("tbody tr")).toHaveCount(2);
    await checkPage(page, "payout-certificate");
  });

  await goToSection(page, "Payouts");
  await expect(page.getByRole("main")).toContainText("1 of 7");
  await expect(card(page, "Needs you").getByRole("link")).toHaveCount(3);
  await checkPage(page, "payouts");

  await goToSection(page, "Inbox");
  await expect(card(page, "Needs you")).toContainText("ACME-1045 · Escalated: the bank took back a payment");
  await checkPage(page, "overview-with-a-payout");
  // The browser itself logs the refusal above.
  expect(complaints.filter((text) => !/status of 40[09]/.test(text))).toEqual([]);
});

test("an invoice also paid under a second name cannot be certified, and is written off", async ({ page, baseURL }) => {
  test.slow();
  await loadDemo(page);
  const read = async (path: string) => (await page.request.get(`/api/payouts${path}`)).json();
  const post = (path: string, data: object) =>
    page.request.post(`/api/payouts${path}`, { data, headers: { origin: baseURL! }, failOnStatusCode: true });
  const paid = (await read("")).incidents.find(({ reference }: { reference: string }) => reference === "ACME-1045");
  const { beneficiaryId, currency, method } = (await read(`/incidents/${paid.id}`)).supplier;
  const payee = "billing-office.example";
  await post("/suppliers", { payee, name: "Billing Office", beneficiaryId, currency, method });
  await post("/invoices", { payee, reference: "acme 1045", amount: "12.50" });
  await expect.poll(async () => (await read("")).incidents[0]).toMatchObject({ payee, state: "escalated" });
  await visit(page, `/payouts/${(await read("")).incidents[0].id}`);
  await press(page, "Review a replacement");
  await expect(page.getByRole("dialog")).toContainText("has the same bank account");
  await submit(page, "Approve $12.50", { Reason: REASON });
  await expect(transfers(page)).toHaveText([/On its way/]);

  await openIncident(page, "ACME-1045");
  await press(page, "Reconcile and certify");
  await press(page, "Write off the difference");
  await checkPage(page, "payout-write-off");
  await submit(page, "Write off the difference", { Reason: "The supplier refunded the second payment by cheque." });
  await expect(advice(page)).toContainText("paid and not certified");
  await expect(page.getByRole("link", { name: "Open the certificate" })).toHaveCount(0);
  await checkPage(page, "payout-written-off");
});

test("the owner keeps suppliers and enters an invoice, and a viewer only looks", async ({ page }) => {
  await loadDemo(page);
  const { suppliers } = await (await page.request.get("/api/payouts/suppliers")).json();
  await page.getByRole("link", { name: "Suppliers and invoices" }).click();
  const row = page.getByRole("row", { name: /acme-supplies/ });
  await row.getByRole("button", { name: "Remove" }).click();
  await submit(page, "Remove");
  await expect(row).toHaveCount(0);

  await press(page, "Register a supplier");
  await page.getByLabel("Bank account").selectOption(`${suppliers[0].beneficiaryId} LOCAL`);
  await submit(page, "Register", { Name: "Acme Supplies", Domain: suppliers[0].payee });
  await expect(row).toBeVisible();
  await checkPage(page, "suppliers");
  await row.getByRole("button", { name: "Enter an invoice" }).click();
  await submit(page, "Check and pay", { Reference: "ACME-2001", Amount: "1.250" });
  await expect(page.getByLabel("Amount")).toHaveAttribute("aria-invalid", "true");
  await submit(page, "Check and pay", { Amount: "$12,50" });
  await press(page.getByRole("dialog", { name: "Pay $12.50?" }), "Pay");
  await expect(page).toHaveURL(/\/r\//);
  await expect(page.getByRole("main")).toContainText("$12.50");

  await signIn(page, "viewer");
  const expectNoAction = async () => {
    await expect(page.getByRole("main")).toContainText("Acme Werke");
    await expect(page.getByRole("main").getByRole("button")).toHaveCount(0);
  };
  await visit(page, "/payouts/suppliers");
  await expectNoAction();
  await goToSection(page, "Payouts");
  await expectNoAction();
  await openIncident(page, "ACME-1047");
  await expectNoAction();
  await page.goto("/payouts/missing");
  await expect(page.getByRole("main")).toContainText("no such record");
});
