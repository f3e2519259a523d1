import { randomBytes } from "node:crypto";
import express, { type RequestHandler } from "express";
import { evm, Mppx, tempo } from "mppx/express";
import { Store } from "mppx/server";
import { createClient, custom } from "viem";
import { tempoModerato } from "viem/chains";
import { BASE_SEPOLIA, WALLET_A } from "@/e2e/fakes/merchant/quotes";
import { serveHttps } from "@/e2e/fakes/merchant/server";
import { devAccount, type EvmChain } from "./evm-chain";
import type { TempoChain } from "./tempo-chain";
import { evmFacilitator } from "./x402-seller";

/**
 * mppx's own server. Each route costs one cent: `/evm` in USDC, `/tempo` with the fee paid by the merchant, and
 * `/tempo-unsponsored`. A challenge lasts for `terms.lifeSeconds`.
 */
export async function startMppSeller(chain: EvmChain, tempoChain: TempoChain) {
  const recipient = WALLET_A;
  const terms = { amount: "0.01", lifeSeconds: 300 };
  const shared = { realm: "localhost", secretKey: randomBytes(32).toString("hex") };
  const onEvm = evm.charge({
    recipient,
    currency: chain.token,
    chainId: chain.client.chain.id,
    decimals: 6,
    authorization: BASE_SEPOLIA.extra,
    x402: { facilitator: evmFacilitator(chain) },
  });
  const client = createClient({
    chain: { ...tempoModerato, rpcUrls: { default: { http: [tempoChain.url] } } },
    transport: custom({
      // anvil does not take the timeout that follows the transaction.
      request: ({ method, params }) =>
        tempoChain.client.request({
          method,
          params: method === "eth_sendRawTransactionSync" ? params.slice(0, 1) : params,
        }),
    }),
    pollingInterval: 20,
  });
  const onTempo = { recipient, currency: tempoChain.token, testnet: true, getClient: () => client };

  function selling(method): RequestHandler {
    const { charge } = Mppx.create({ ...shared, methods: [method] });
    return (request, response, next) => {
      // mppx repeats an EVM charge as an x402 offer, which would be taken first.
      const writeHead = response.writeHead.bind(response);
      response.writeHead = (...head) => (response.removeHeader("payment-required"), writeHead(...head));
      const expires = new Date(Date.now() + terms.lifeSeconds * 1000).toISOString();
      return charge({ amount: terms.amount, expires, description: "Today’s tides" })(request, response, next);
    };
  }

  const goods: RequestHandler = (_request, response) => void response.json({ tide: "low" });
  const app = express()
    // Tempo makes two blocks a second, and judges an expiry against the newest. anvil makes one only when asked.
    .get(/^\/tempo.*/, (_request, _response, next) => void tempoChain.mine().then(() => next(), next))
    .get("/evm", selling(onEvm), goods)
    .get("/tempo", selling(tempo.charge({ ...onTempo, store: Store.memory(), feePayer: devAccount(1) })), goods)
    .get("/tempo-unsponsored", selling(tempo.charge({ ...onTempo, store: Store.memory() })), goods);
  return { ...(await serveHttps(app)), app, terms, payTo: recipient };
}
