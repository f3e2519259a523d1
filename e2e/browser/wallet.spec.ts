import { expect, test } from "@playwright/test";
import { generatePrivateKey, privateKeyToAddress } from "viem/accounts";
import { startEvmChain } from "@/e2e/chain/support/evm-chain";
import { startX402Seller } from "@/e2e/chain/support/x402-seller";
import { WALLET_B } from "@/e2e/fakes/merchant/quotes";
import { startServer } from "@/e2e/support/server";
import { usd } from "@/lib/core/money/usd";
import { checkPage } from "./check-page";

const OWNER_TOKEN = "wallet-owner-token-0123456789abcdef";
const AGENT_KEY = "wallet-agent-key-0123456789abcdef";

const running: (() => Promise<unknown>)[] = [];
test.afterEach(() => Promise.all(running.splice(0).map((stop) => stop())));

test("the owner sees a deposit and a payment, is halted by a transfer of their own, and says so", async ({ page }) => {
  const chain = await startEvmChain();
  running.push(chain.close);
  const seller = await startX402Seller(chain);
  running.push(seller.close);
  const key = generatePrivateKey();
  const address = privateKeyToAddress(key);
  const server = await startServer({
    policy: { allowanceUsd: 100, perPaymentCapUsd: 1, knownPayees: ["localhost"], onUnexplainedTransfer: "halt" },
    env: {
      ...seller.env,
      TRIPWIRE_RAIL: "x402",
      X402_PRIVATE_KEY: key,
      X402_RPC_URLS: `${chain.network}=${chain.url}`,
      TRIPWIRE_WALLET_POLL_SECONDS: "1",
      TRIPWIRE_OWNER_TOKEN: OWNER_TOKEN,
      TRIPWIRE_AGENT_KEYS: `tides-agent:${AGENT_KEY}`,
    },
  });
  running.push(server.stop);
  await page.request.post(`${server.url}/api/login`, { data: { token: OWNER_TOKEN } });
  await expect
    .poll(async () => (await server.call("GET", "/api/wallet")).body.accounts)
    .toMatchObject([{ network: chain.network, asset: "USDC", address, balanceUsd: 0 }]);

  await chain.mint(address, usd(2));
  const headers = { "tripwire-key": AGENT_KEY, "tripwire-tags": "project=atlas" };
  const paid = await fetch(`${seller.origin.replace("https://", `${server.url}/api/pay/`)}/exact`, { headers });
  await chain.transfer(address, WALLET_B, usd(1));
  await page.goto(`${server.url}/wallet`);
  const unexplained = page.getByRole("region", { name: "Money moved without a receipt" });
  await expect(unexplained).toContainText(WALLET_B);
  await expect(page.getByRole("main")).toContainText("99 days");
  await expect(page.getByText("left the wallet without a receipt")).toBeVisible();
  await checkPage(page, "live-wallet");

  await unexplained.getByRole("button", { name: "This was mine" }).click();
  await page.getByRole("button", { name: "It was mine" }).click();
  await expect(unexplained).toBeHidden();

  for (const [path, shown] of [
    ["/statement", /Ties to the chain.*Your own transfers1-\$1\.00Closing balance\$0\.99.*By tag: project/],
    ["/", /Wallet balance\$0\.99/],
    [`/r/${paid.headers.get("tripwire-receipt")}`, /Vouched byThe chain/],
  ] as const) {
    await page.goto(server.url + path);
    await expect(page.getByRole("main")).toContainText(shown);
  }
});
