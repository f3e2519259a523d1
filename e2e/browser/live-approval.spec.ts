import { expect, type Page, test } from "@playwright/test";
import { startChain } from "@/e2e/fakes/merchant/chain";
import { selling } from "@/e2e/fakes/merchant/facilitator";
import { BASE, offer, v2Quote, WALLET_A, WALLET_B } from "@/e2e/fakes/merchant/quotes";
import { type Live, OWNER_TOKEN, startLive } from "@/e2e/support/live";
import { card, press, submit, visit } from "./actions";
import { checkPage } from "./check-page";

const policy = { knownPayees: [{ payee: "localhost", name: "Acme Design", payTo: [WALLET_A] }] };
const x402 = { TRIPWIRE_RAIL: "x402", X402_NETWORKS: BASE.network, X402_PRIVATE_KEY: "7".repeat(64) };

let live: Live;
test.afterEach(() => live.stop());

/** Opens, on a phone, a payment that waits because its payee quoted another wallet. */
async function openChangedWallet(page: Page, env?: Record<string, string>) {
  live = await startLive({ policy, env: { PUBLIC_URL: "", ...env } });
  const receipt = await live.pay(live.merchant.route(v2Quote([offer(0.01, { payTo: WALLET_B })])), 0.01);
  await page.setViewportSize({ width: 390, height: 664 });
  await page.request.post(`${live.server.url}/api/login`, { data: { token: OWNER_TOKEN } });
  await visit(page, `${live.server.url}/r/${receipt.id}`);
  await expect(card(page, "Approval")).toBeInViewport({ ratio: 1 });
  return receipt;
}

test("on Kite, approving is a link to the wallet, and declining stays here", async ({ page }) => {
  const { id, approval } = await openChangedWallet(page);
  await expect(page.getByRole("link", { name: "Approve in Kite" })).toHaveAttribute("href", approval!.approvalUrl!);
  await expect(page.getByRole("button", { name: /^Approve/ })).toHaveCount(0);
  await checkPage(page, "approval-in-kite");
  await press(page, "Decline");
  await live.until(id, ({ code }) => code === "declined");
  expect(live.kite.charges()).toEqual([]);
});

test("approving a new wallet can mark its payee as rotating", async ({ page }) => {
  await openChangedWallet(page, { KITE_MODE: "", ...x402 });
  await page.getByLabel("This payee uses a new wallet each time").check();
  await checkPage(page, "approval-of-a-new-wallet");
  await press(page, "Approve $0.01");
  await expect(card(page, "Approval")).toBeHidden();
  await page.goto(`${live.server.url}/payees/localhost`);
  await expect(page.getByRole("button", { name: "Ask me on a change" })).toBeVisible();
});

test("payments that wait for one reason are approved together", async ({ page }) => {
  live = await startLive({ policy: { ...policy, ownerMinUsd: 0.01 }, env: { PUBLIC_URL: "", KITE_MODE: "", ...x402 } });
  const chain = await startChain();
  const waiting = [];
  for (const price of [0.02, 0.03])
    waiting.push(await live.pay(live.merchant.route(selling(chain, offer(price, { payTo: WALLET_A }))), price));
  await page.request.post(`${live.server.url}/api/login`, { data: { token: OWNER_TOKEN } });
  await visit(page, `${live.server.url}/inbox`);
  await press(page, "Approve all");
  await expect(page.getByRole("dialog")).toContainText("2 payments to localhost, $0.05 in all");
  await submit(page, "Approve all");
  const paid = await Promise.all(waiting.map(({ id }) => live.until(id, ({ status }) => status === "approved")));
  expect(paid.map(({ amounts }) => amounts.paidUsd)).toEqual([0.02, 0.03]);
  expect(chain.transfers.map(({ micros }) => micros).sort()).toEqual([20_000, 30_000]);
  await chain.close();
});
