import type { SupportedResponse } from "@x402/core/types";
import { ExactEvmScheme } from "@x402/evm/exact/server";
import { paymentMiddleware, x402ResourceServer } from "@x402/express";
import express from "express";
import type { FakeChain } from "./chain";
import { createFacilitator } from "./facilitator";
import { WALLET_A } from "./quotes";
import { serveHttps } from "./server";

export function officialSeller(chain: FakeChain) {
  const facilitator = createFacilitator(chain);
  // Without a facilitator of its own, the middleware would call the public one.
  return new x402ResourceServer({
    getSupported: async () => facilitator.getSupported() as SupportedResponse,
    verify: (payment, requirements) => facilitator.verify(payment, requirements),
    settle: (payment, requirements) => facilitator.settle(payment, requirements),
  }).register("eip155:8453", new ExactEvmScheme());
}

/** The official x402 middleware, selling a tide table on Base. `e2e/chain` has it on a real chain. */
export async function startOfficialMerchant(chain: FakeChain) {
  const terms = { price: "$0.01" };
  /** Every payment header that it was sent. */
  const payments: string[] = [];
  const accepts = { scheme: "exact", network: "eip155:8453" as const, price: () => terms.price, payTo: WALLET_A };
  const app = express()
    .use((request, _response, next) => {
      payments.push(...(request.headersDistinct["payment-signature"] ?? []));
      next();
    })
    .use(paymentMiddleware({ "GET /tides": { accepts } }, officialSeller(chain)))
    .get("/tides", (_request, response) => void response.json({ tide: "low" }));
  function reset() {
    payments.length = 0;
    terms.price = "$0.01";
  }
  return { ...(await serveHttps(app)), terms, payments, reset };
}
