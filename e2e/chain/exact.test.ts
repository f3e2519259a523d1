import { afterAll, expect, test } from "vitest";
import { usd } from "@/lib/core/money/usd";
import { fundedGateway, FUNDS } from "./support/buyer";
import { startEvmChain } from "./support/evm-chain";
import { startX402Seller } from "./support/x402-seller";

const chain = await startEvmChain();
const seller = await startX402Seller(chain);
afterAll(() => Promise.all([seller.close(), chain.close()]));

test("exact buys through the gateway, and the token's balances match the books", async () => {
  const { call, receiptFor, address } = await fundedGateway(chain, { access: seller.access });

  const response = await call(`${seller.origin}/exact`);

  expect(await response.json()).toEqual({ tide: "low" });
  const receipt = await receiptFor(response);
  expect(receipt).toMatchObject({ status: "approved", payment: { amountUsd: 0.01 } });
  expect(await chain.transfersFrom(address)).toEqual([
    { to: seller.payTo, micros: usd(0.01), txHash: receipt.payment?.txHash },
  ]);
  expect(await chain.balanceOf(address)).toBe(FUNDS - usd(0.01));

  await chain.reorganise(1);
  expect(await chain.balanceOf(address)).toBe(FUNDS);
});
