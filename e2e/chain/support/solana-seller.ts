import { createSolanaRpcFromTransport, generateKeyPairSigner, type RpcTransport } from "@solana/kit";
import { x402Facilitator } from "@x402/core/facilitator";
import type { SupportedResponse } from "@x402/core/types";
import { paymentMiddleware, x402ResourceServer } from "@x402/express";
import {
  createSIWxResourceServerExtension,
  declareSIWxExtension,
  InMemorySIWxStorage,
} from "@x402/extensions/sign-in-with-x";
import { toFacilitatorSvmSigner, USDC_DEVNET_ADDRESS } from "@x402/svm";
import { ExactSvmScheme as Settler } from "@x402/svm/exact/facilitator";
import { ExactSvmScheme as Pricer } from "@x402/svm/exact/server";
import { ExactSvmSchemeV1 as SettlerV1 } from "@x402/svm/exact/v1/facilitator";
import express from "express";
import { serveHttps } from "@/e2e/fakes/merchant/server";
import { testGateway, type TestGatewayOptions } from "@/e2e/support/gateway";
import { newPhrase, solanaSignerOf } from "@/lib/adapters/x402/wallet/wallet-keys";
import { FUNDS } from "./buyer";
import type { SolanaTestChain } from "./solana-chain";

/**
 * The official middleware, facilitator and sign-in extension. `/exact` and `/invoiced`, which has a memo, cost one cent.
 * So does `/job`, once for each wallet. `/members/…` ask only for a sign-in.
 */
export async function startSolanaSeller(chain: SolanaTestChain) {
  const { network } = chain;
  const feePayer = await chain.withLamports();
  // Solana's own transport sets a Content-Length, which Node 20's fetch doubles once undici is loaded.
  const transport: RpcTransport = async ({ payload }) =>
    (await fetch(chain.url, { method: "POST", body: JSON.stringify(payload) })).json();
  // For a network that has no client here, the facilitator would call the public endpoint.
  const signer = toFacilitatorSvmSigner(feePayer, { "*": createSolanaRpcFromTransport(transport) as never });
  const facilitator = new x402Facilitator()
    .register(network, new Settler(signer))
    .registerV1("solana-devnet" as never, new SettlerV1(signer));
  const seller = new x402ResourceServer({
    getSupported: async () => facilitator.getSupported() as SupportedResponse,
    verify: (payment, requirements) => facilitator.verify(payment, requirements),
    settle: (payment, requirements) => facilitator.settle(payment, requirements),
  }).register(network, new Pricer());

  const { address: payTo } = await generateKeyPairSigner();
  await chain.openAccount(payTo);
  const accepts = { scheme: "exact", network, price: "$0.01", payTo };
  const app = express();
  const server = await serveHttps(app);
  seller.registerExtension(
    createSIWxResourceServerExtension({ storage: new InMemorySIWxStorage(), origin: server.origin }),
  );
  const members = (on: `${string}:${string}`) => ({
    accepts: [],
    extensions: declareSIWxExtension({ network: on, statement: "Members only" }),
  });
  const routes = {
    "GET /job": { accepts, extensions: declareSIWxExtension() },
    "GET /members/solana": members(network),
    "GET /members/evm": members("eip155:8453"),
    "GET /exact": { accepts },
    "GET /invoiced": { accepts: { ...accepts, extra: { memo: "Facture n° 7 ".repeat(18) } } },
  };
  app.use(paymentMiddleware(routes, seller)).use((_request, response) => void response.json({ tide: "low" }));
  /** The same offer, for a merchant that a test scripts. */
  const terms = { asset: USDC_DEVNET_ADDRESS, amount: "10000", maxTimeoutSeconds: 60 };
  const offer = { scheme: "exact", network, payTo, ...terms, extra: { feePayer: feePayer.address } };
  return { ...server, facilitator, offer, payTo };
}

/** A gateway with a recovery phrase of its own, whose Solana account holds `FUNDS`. */
export async function solanaGateway(chain: SolanaTestChain, options: TestGatewayOptions) {
  const phrase = newPhrase();
  const signer = await solanaSignerOf(phrase);
  await chain.mint(signer.address, FUNDS);
  const rail = { phrase, rpcUrls: { [chain.network]: chain.url }, ...options.rail };
  return { ...(await testGateway({ networks: [chain.network], ...options, rail })), signer, address: signer.address };
}
