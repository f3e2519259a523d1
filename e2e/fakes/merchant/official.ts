import type { SupportedResponse } from "@x402/core/types";
import { ExactEvmScheme } from "@x402/evm/exact/server";
import { paymentMiddleware, x402ResourceServer } from "@x402/express";
import express from "express";
import type { FakeChain } from "./chain";
import { createFacilitator } from "./facilitator";
import { WALLET_A } from "./quotes";
import { serveHttps } from "./server";

export function officialSeller(chain: FakeChain, afterSettling = () => {}) {
  const facilitator = createFacilitator(chain);
  // Without a facilitator of its own, the middleware would call the public one.
  return new x402ResourceServer({
    getSupported: async () => facilitator.getSupported() as SupportedResponse,
    verify: (payment, requirements) => facilitator.verify(payment, requirements),
    async settle(payment, requirements) {
      const receipt = await facilitator.settle(payment, requirements);
      afterSettling();
      return receipt;
    },
  }).register("eip155:8453", new ExactEvmScheme());
}

/** The official x402 middleware, selling a tide table on Base. Its terms can be changed between requests. */
export async function startOfficialMerchant(chain: FakeChain) {
  const defaults = { price: "$0.01", payTo: WALLET_A, afterSettling: () => {} };
  const terms = { ...defaults };
  const payments: string[] = [];
  const seller = officialSeller(chain, () => terms.afterSettling());

  const accepts = {
    scheme: "exact",
    network: "eip155:8453" as const,
    price: () => terms.price,
    payTo: () => terms.payTo,
  };
  const routes = {
    "GET /tides": { accepts },
    "GET /broken": { accepts: { ...accepts, extra: { paymentFlow: "upfront" } } },
  };
  const app = express()
    .use((request, _response, next) => {
      payments.push(...(request.headersDistinct["payment-signature"] ?? []));
      next();
    })
    .use(paymentMiddleware(routes, seller))
    .get("/tides", (_request, response) => void response.json({ tide: "low" }))
    .get("/broken", (_request, response) => void response.status(500).json({ error: "out of tides" }));

  return {
    ...(await serveHttps(app)),
    terms,
    /** Every payment header it was sent. */
    payments,
    reset() {
      payments.length = 0;
      Object.assign(terms, defaults);
    },
  };
}
