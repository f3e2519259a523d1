import { x402Facilitator } from "@x402/core/facilitator";
import type { SupportedResponse } from "@x402/core/types";
import { toFacilitatorEvmSigner } from "@x402/evm";
import { ExactEvmScheme as ExactSettler } from "@x402/evm/exact/facilitator";
import { ExactEvmScheme as ExactPricer } from "@x402/evm/exact/server";
import { UptoEvmScheme as UptoSettler } from "@x402/evm/upto/facilitator";
import { UptoEvmScheme as UptoPricer } from "@x402/evm/upto/server";
import { declareEip2612GasSponsoringExtension } from "@x402/extensions";
import { paymentMiddleware, setSettlementOverrides, x402ResourceServer } from "@x402/express";
import express from "express";
import pLimit from "p-limit";
import { WALLET_A } from "@/e2e/fakes/merchant/quotes";
import { serveHttps } from "@/e2e/fakes/merchant/server";
import { devAccount, type EvmChain } from "./evm-chain";

/** The node picks each nonce, and gives the same one to two transactions that arrive together. */
const inTurn = pLimit(1);

/** The official facilitator, sending real transactions. */
export function evmFacilitator({ client, network }: EvmChain): x402Facilitator {
  const { address } = devAccount(1);
  const signer = toFacilitatorEvmSigner({
    ...client,
    address,
    readContract: (call) => client.readContract({ ...call, account: address }),
    writeContract: (call) => inTurn(() => client.writeContract({ ...call, account: address })),
    sendTransaction: (call) => inTurn(() => client.sendTransaction({ ...call, account: address })),
  });
  return new x402Facilitator().register(network, new ExactSettler(signer)).register(network, new UptoSettler(signer));
}

/**
 * The official middleware and facilitator, paying `payTo`. `/exact` costs one cent. `/upto` has a ceiling of five cents, takes a
 * gasless approval and charges `?units=` (12,345). `/upto-approved` is the same for a buyer who has approved Permit2.
 * `/changing` asks what `changing` says, and `/upfront` settles and then fails.
 */
export async function startX402Seller(chain: EvmChain) {
  const { network } = chain;
  const facilitator = evmFacilitator(chain);
  // Without a facilitator of its own, the middleware would call the public one.
  const seller = new x402ResourceServer({
    getSupported: async () => facilitator.getSupported() as SupportedResponse,
    verify: (payment, requirements) => facilitator.verify(payment, requirements),
    settle: (payment, requirements) => facilitator.settle(payment, requirements),
  })
    .register(network, new ExactPricer())
    .register(network, new UptoPricer());

  const payTo = WALLET_A;
  const exact = { scheme: "exact", network, price: "$0.01", payTo };
  const changing = { price: exact.price, payTo };
  const upto = { scheme: "upto", network, price: "$0.05", payTo };
  const routes = {
    "GET /exact": { accepts: exact },
    "GET /changing": { accepts: { ...exact, price: () => changing.price, payTo: () => changing.payTo } },
    "GET /upfront": { accepts: { ...exact, extra: { paymentFlow: "upfront" } } },
    "GET /upto": { accepts: upto, extensions: declareEip2612GasSponsoringExtension() },
    "GET /upto-approved": { accepts: upto },
  };
  const app = express()
    .use(paymentMiddleware(routes, seller))
    .get(["/exact", "/changing"], (_request, response) => void response.json({ tide: "low" }))
    .get("/upfront", (_request, response) => void response.status(500).json({ error: "out of tides" }))
    .get(["/upto", "/upto-approved"], (request, response) => {
      setSettlementOverrides(response, { amount: String(request.query.units ?? 12_345) });
      response.json({ tide: "low" });
    });
  return { ...(await serveHttps(app)), app, payTo, changing };
}
