import { type BusyMonth, MARKUP } from "@/e2e/support/busy-month";
import { visit } from "./actions";
import { expect, signIn, withBusyServer } from "./busy-server";
import { checkPage, complaintsOf } from "./check-page";

const test = withBusyServer();

/** Add a line to have a page checked; payouts.spec.ts checks its own. SCREENSHOTS=folder also saves a picture of each. */
const PAGES: Record<string, (ids: BusyMonth) => string> = {
  overview: () => "/",
  inbox: () => "/inbox",
  checks: () => "/checks",
  approval: (ids) => `/r/${ids.waiting}`,
  "paid-receipt": (ids) => `/r/${ids.paid}`,
  "unconfirmed-receipt": (ids) => `/r/${ids.unconfirmed[0]}`,
  "long-text-receipt": (ids) => `/r/${ids.longText}`,
  payments: () => "/payments",
  "unconfirmed-payments": () => "/payments?status=payment_unknown&payee=searchapi.example",
  payees: () => "/payees",
  payee: () => "/payees/acme-billing.example",
  policy: () => "/policy",
  "policy-values": () => "/policy/edit",
  "policy-versions": () => "/policy/versions",
  "policy-replay": () => "/policy/replay",
  agents: () => "/agents",
  mandates: () => "/agents/mandates",
  people: () => "/people",
  wallet: () => "/wallet",
  statement: () => "/statement",
  ledger: () => "/ledger",
  settings: () => "/settings",
  lessons: () => "/lessons",
  passkeys: () => "/passkeys",
  login: () => "/login",
};

for (const [name, pathOf] of Object.entries(PAGES)) {
  test(`${name} is accessible, fits and logs nothing, in both themes and at both widths`, async ({
    page,
    busy,
    baseURL,
  }) => {
    const complaints = complaintsOf(page, baseURL!);
    if (name !== "login") await signIn(page, "owner");
    expect((await visit(page, pathOf(busy.ids)))?.status()).toBe(200);

    await checkPage(page, name);
    if (name !== "login") await expect(page.locator("header nav[aria-label=Main] [aria-current=page]")).toHaveCount(1);
    expect(complaints).toEqual([]);
  });
}

test("markup in any field shows as text", async ({ page, busy }) => {
  await signIn(page, "owner");
  for (const path of [
    "/",
    `/payments?q=${encodeURIComponent(MARKUP)}`,
    "/statement",
    "/ledger",
    `/r/${busy.ids.markup}`,
  ]) {
    await page.goto(path);
    await expect(page.getByRole("main"), path).toContainText(MARKUP);
    await expect(page.locator("main img, main b"), path).toHaveCount(0);
  }
  await expect(
    page.getByRole("region", { name: "What the agent sent" }).getByText(MARKUP, { exact: true }),
  ).toHaveCount(7);
  await expect(page.getByRole("region", { name: "What was bought" })).toContainText(MARKUP);
});

test("hidden characters are spelled out", async ({ page, busy }) => {
  await signIn(page, "owner");
  await page.goto(`/r/${busy.ids.longText}`);
  await expect(page.locator("mark", { hasText: "⟨U+202E⟩" })).toBeVisible();
});

test("a phone shows all that an approval needs without scrolling", async ({ page, busy }) => {
  await page.setViewportSize({ width: 390, height: 664 });
  await signIn(page, "owner");
  await page.goto(`/r/${busy.ids.waiting}`);
  const approval = page.getByRole("region", { name: "Approval" });
  await expect(approval).toBeInViewport({ ratio: 1 });
  await expect(approval.locator("dd mark")).toHaveText(["11", "ll"]);
  for (const text of ["ops-agent", "Acme Design", "Lookalike payee", /\d+:\d\d left/, "Approve $60.00", "Decline"]) {
    await expect(approval).toContainText(text);
  }
});

test("a phone shows which agent a Pause button stops", async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 664 });
  await signIn(page, "owner");
  await page.goto("/agents");
  const name = page.getByRole("table", { name: "Agents" }).getByRole("link", { name: "research-agent" });
  expect(await name.evaluate((link) => link.scrollWidth - link.clientWidth)).toBe(0);
});

test("a viewer sees the money and no action", async ({ page, busy: { ids } }) => {
  await signIn(page, "viewer");
  for (const path of [
    "/inbox",
    `/r/${ids.waiting}`,
    `/r/${ids.paid}`,
    "/payments?status=payment_unknown",
    "/payees/searchapi.example",
  ]) {
    await page.goto(path);
    await expect(page.getByRole("main"), path).toContainText("$");
    await expect(page.locator("body"), path).not.toContainText(/Needs you|waiting for you/);
    const actions = /Approve|Decline|Halt|Mark|Ask again|Unpause|Report|Block|trust|demo|passages/i;
    await expect(page.getByRole("button", { name: actions }), path).toHaveCount(0);
  }
});

test("an address that cannot be read says so", async ({ page }) => {
  await signIn(page, "owner");
  for (const [path, message] of Object.entries({
    "/payments?from=yesterday": "from: must be a date",
    "/payments?q=no-such-thing": "Nothing matches these filters",
    "/statement?month=13": "must look like 2027-01",
    "/statement?month=2020-01": "Nothing was paid in this month",
    "/r/pi_missing": "no such record",
    "/payees/not a payee": "no such record",
    "/nowhere": "no such page",
  })) {
    await page.goto(path);
    await expect(page.getByRole("main")).toContainText(message);
  }
});
