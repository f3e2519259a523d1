import { card, press, submit, visit } from "./actions";
import { checkPage } from "./check-page";
import { expect, test } from "./fixtures";

test.use({
  serverOptions: { env: { TRIPWIRE_PAID_HOLD_MS: "0", TRIPWIRE_AGENT_ON_EVENT: "0" } },
  viewport: { width: 390, height: 900 },
});

const FILE = "Vendor;Invoice No.;Total\r\nMüller Werkzeug;R-1;1.250\r\nSomeone Else;R-2;10,00\r\n";

test("on a phone, an empty start leads to a supplier, an imported invoice and its certificate", async ({ page }) => {
  const dialog = page.getByRole("dialog");
  await visit(page, "/payouts");
  await page.getByRole("link", { name: "Register a supplier" }).click();
  await press(page, "Register a supplier");
  await dialog.getByLabel("Sent by").selectOption("SWIFT");
  await dialog.getByLabel("Currency").selectOption("EUR");
  const supplier = { Name: "Müller Werkzeug", Domain: "mueller.example", "Account holder": "Müller Werkzeug GmbH" };
  const address = { "Street address": "Musterstrasse 1", City: "Berlin", Country: "de" };
  await submit(page, "Register", { ...supplier, IBAN: "DE89 3704 0044 0532 0130 00", ...address });
  await expect(dialog.getByLabel("BIC")).toHaveAttribute("aria-invalid", "true");
  await checkPage(page, "new-supplier");
  await page.setViewportSize({ width: 390, height: 900 });
  await submit(page, "Register", { BIC: "cobadeff" });
  await expect(page.getByRole("row", { name: /3000 · EUR/ })).toBeVisible();

  await page
    .locator("input[type=file]")
    .setInputFiles({ name: "bills.csv", mimeType: "text/csv", buffer: Buffer.from(FILE) });
  await press(dialog, "A comma: 1.250,00");
  await expect(dialog.getByRole("listitem")).toHaveText([/Line 3.*No supplier is registered/, /€1,250.00.*Ready/]);
  await checkPage(page, "import-preview");
  await page.setViewportSize({ width: 390, height: 900 });
  await press(dialog, "Pay 1 invoice");
  await dialog.getByRole("link", { name: "Go to Payouts" }).click();

  await card(page, "Incidents").getByRole("link", { name: "R-1" }).click();
  for (const step of ["Mark paid", "Reconcile and certify"]) await press(page, step);
  await expect(page.getByText("Certificate valid")).toBeVisible();
});
