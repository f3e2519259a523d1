import { x402Facilitator } from "@x402/core/facilitator";
import type { SupportedResponse } from "@x402/core/types";
import { toFacilitatorEvmSigner } from "@x402/evm";
import { ExactEvmScheme as ExactSettler } from "@x402/evm/exact/facilitator";
import { ExactEvmScheme as ExactPricer } from "@x402/evm/exact/server";
import { paymentMiddleware, x402ResourceServer } from "@x402/express";
import express from "express";
import { WALLET_A } from "@/e2e/fakes/merchant/quotes";
import { serveHttps } from "@/e2e/fakes/merchant/server";
import { devAccount, type EvmChain } from "./evm-chain";

/** The official facilitator, sending real transactions. The node signs them, and so orders their nonces. */
export function evmFacilitator({ client, network }: EvmChain): x402Facilitator {
  const { address } = devAccount(1);
  const signer = toFacilitatorEvmSigner({
    ...client,
    address,
    readContract: (call) => client.readContract({ ...call, account: address }),
    writeContract: (call) => client.writeContract({ ...call, account: address }),
    sendTransaction: (call) => client.sendTransaction({ ...call, account: address }),
  });
  return new x402Facilitator().register(network, new ExactSettler(signer));
}

/** The official middleware and facilitator. `/exact` costs one cent, paid to `payTo`. */
export async function startX402Seller(chain: EvmChain) {
  const { network } = chain;
  const facilitator = evmFacilitator(chain);
  // Without a facilitator of its own, the middleware would call the public one.
  const seller = new x402ResourceServer({
    getSupported: async () => facilitator.getSupported() as SupportedResponse,
    verify: (payment, requirements) => facilitator.verify(payment, requirements),
    settle: (payment, requirements) => facilitator.settle(payment, requirements),
  }).register(network, new ExactPricer());

  const payTo = WALLET_A;
  const routes = { "GET /exact": { accepts: { scheme: "exact", network, price: "$0.01", payTo } } };
  const app = express()
    .use(paymentMiddleware(routes, seller))
    .get("/exact", (_request, response) => void response.json({ tide: "low" }));
  return { ...(await serveHttps(app)), app, payTo };
}
