import { z } from "zod";
import { findPayableNetwork, type Hex, hexSchema } from "@/lib/adapters/x402/chains/evm";
import { parseBase64Json, parseJsonObject } from "@/lib/adapters/x402/offers/offer";
import { TripwireError } from "@/lib/core/errors";
import { usd } from "@/lib/core/money/usd";
import type { Clock } from "@/lib/core/time";
import type { MerchantRequest, MerchantResponse, Merchants } from "@/lib/payments/merchants";
import { MB } from "@/lib/core/bytes";
import { firstBytes } from "@/lib/system/streams";
import { CATALOGUE, type Good, GOODS, jsonAnswer } from "./goods";

/** Base Sepolia. The demo signs with a key that holds nothing, and no chain is asked. */
export const MOCK_NETWORK = "eip155:84532";
const PAY_TO: Hex = "0x000000000000000000000000000000000000de30";
const MAX_READ_BYTES = 4 * MB;
const SELLS = `The demo reaches only its mock merchants: ${CATALOGUE.join(", ")}.`;

const amount = z.string().regex(/^\d+$/).transform(BigInt);
const paymentSchema = z.object({
  payload: z.object({
    signature: hexSchema,
    authorization: z.object({ from: hexSchema, validAfter: amount, validBefore: amount, nonce: hexSchema }),
  }),
});

const base64Json = (value: object): string => Buffer.from(JSON.stringify(value)).toString("base64");

export function isMockMerchant(url: string | undefined): boolean {
  return url !== undefined && new URL(url).hostname.endsWith(".demo.example");
}

function usdc(): { address: Hex; chainId: number; name: string; version: string } {
  const network = findPayableNetwork(MOCK_NETWORK);
  if (!network) throw new Error(`${MOCK_NETWORK} is not a network that can be paid on`);
  return { address: network.usdc.address, chainId: network.chainId, ...network.usdc.domain };
}

function quote(url: string, { priceUsd, description }: NonNullable<Good["offer"]>): MerchantResponse {
  const { address: asset, name, version } = usdc();
  const terms = { amount: String(usd(priceUsd)), asset, payTo: PAY_TO, maxTimeoutSeconds: 60 };
  const accepts = [{ scheme: "exact", network: MOCK_NETWORK, ...terms, extra: { name, version } }];
  const required = base64Json({ x402Version: 2, resource: { url, description }, accepts });
  return jsonAnswer(402, {}, { "payment-required": required });
}

/** Checks the signature as a facilitator would, against the merchant's own price and wallet. */
async function isPaid(header: string | undefined, priceUsd: number): Promise<boolean> {
  const payment = paymentSchema.safeParse(parseBase64Json(header ?? "")).data?.payload;
  if (!payment) return false;
  const [{ verifyTypedData }, { authorizationTypes }] = await Promise.all([import("viem"), import("@x402/evm")]);
  const { address: verifyingContract, ...domain } = usdc();
  const { authorization, signature } = payment;
  return verifyTypedData({
    address: authorization.from,
    domain: { ...domain, verifyingContract },
    types: authorizationTypes,
    primaryType: "TransferWithAuthorization",
    message: { ...authorization, to: PAY_TO, value: BigInt(usd(priceUsd)) },
    signature,
  }).catch(() => false);
}

async function serve(request: MerchantRequest, clock: Clock): Promise<MerchantResponse> {
  const { url: address, method, headers, body, content } = request;
  const url = new URL(address);
  const good = GOODS.find(({ route }) => route.test(`${method} ${url.host}${url.pathname}`));
  if (!good) return jsonAnswer(404, { error: SELLS });
  const { offer } = good;
  if (offer && !(await isPaid(headers["payment-signature"], offer.priceUsd))) return quote(address, offer);
  const json = content ? parseJsonObject((await firstBytes(content.read(), MAX_READ_BYTES)).bytes) : body;
  const answer = good.answer({ url, json, clock });
  const receipt = offer && { "payment-response": base64Json({ success: true, network: MOCK_NETWORK }) };
  return { ...answer, headers: { ...answer.headers, ...receipt } };
}

/** x402 merchants inside this process. Nothing in the demo opens a connection. */
export function createMockMerchants(clock: Clock): Merchants {
  return {
    async call(request) {
      if (!isMockMerchant(request.url))
        throw new TripwireError("forbidden", `${SELLS} To reach others, run tripwire init.`);
      return { state: "answered", response: await serve(request, clock) };
    },
  };
}
