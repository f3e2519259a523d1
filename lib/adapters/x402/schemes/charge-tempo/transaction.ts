import { randomUUID } from "node:crypto";
import { Attribution } from "mppx/tempo";
import { encodeFunctionData, type LocalAccount, maxUint256, parseAbi, type PublicClient, toHex } from "viem";
import { Transaction } from "viem/tempo";
import { unitsToMicros } from "@/lib/adapters/x402/assets";
import { GAS_PRICE_DECIMALS, type Hex } from "@/lib/adapters/x402/chains/evm";
import { balanceOf } from "@/lib/adapters/x402/chains/evm-client";
import { credentialFor, expiryOf } from "@/lib/adapters/x402/offers/mpp-credential";
import type { Signed } from "@/lib/adapters/x402/schemes/scheme";
import { nowInSeconds } from "@/lib/adapters/x402/schemes/terms";
import type { Micros } from "@/lib/core/money/usd";
import type { PayableOffer } from "./scheme";

/** As long as mppx's own client signs for. Tempo refuses an expiring nonce that lives much longer. */
const VALIDITY_SECONDS = 25;
/** This key makes the nonce an expiring one: transactions need no order, and each lands once. */
const EXPIRING_NONCE_KEY = maxUint256;
/** Room for a sponsor's signature. */
const EXTRA_GAS = 10_000n;

const TRANSFER_ABI = parseAbi(["function transferWithMemo(address to, uint256 amount, bytes32 memo)"]);

interface Draft {
  block: bigint;
  memo: Hex;
  data: Hex;
  gas: bigint;
  maxFeePerGas: bigint;
  /** The most that the wallet could pay for gas. */
  feeMicros: Micros;
}

/** Asked as a Tempo transaction, since the kind of nonce changes the cost. */
async function estimateGas(
  client: PublicClient,
  from: Hex,
  call: { to: Hex; data: Hex },
  now: bigint,
): Promise<bigint> {
  const nonce = {
    nonceKey: toHex(EXPIRING_NONCE_KEY),
    nonce: "0x0",
    validBefore: toHex(now + BigInt(VALIDITY_SECONDS)),
  };
  const request = { type: "0x76", from, calls: [{ ...call, value: "0x0" }], ...nonce };
  return BigInt(
    await client.request<{ Parameters: [object]; ReturnType: Hex }>({ method: "eth_estimateGas", params: [request] }),
  );
}

export async function draftTransfer(
  client: PublicClient,
  { token, recipient, units, challenge, isSponsored }: PayableOffer,
  account: Hex,
): Promise<Draft | { isUnfunded: true; feeMicros: Micros }> {
  const amount = BigInt(units);
  const [head, balance] = await Promise.all([client.getBlock(), balanceOf(client, token, account)]);
  if (balance < amount) return { isUnfunded: true, feeMicros: 0 };

  // The client's part of the memo is random, so two payments under one challenge can be told apart.
  const memo = Attribution.encode({ serverId: challenge.realm, challengeId: challenge.id, clientId: randomUUID() });
  const data = encodeFunctionData({ abi: TRANSFER_ABI, args: [recipient, amount, memo] });
  const gas = (await estimateGas(client, account, { to: token, data }, head.timestamp)) + EXTRA_GAS;
  const maxFeePerGas = ((head.baseFeePerGas ?? 0n) * 5n) / 4n;
  const feeMicros = isSponsored ? 0 : unitsToMicros(gas * maxFeePerGas, GAS_PRICE_DECIMALS);
  // Every token on Tempo has six decimals.
  if (balance < amount + BigInt(feeMicros)) return { isUnfunded: true, feeMicros };
  return { block: head.number, memo, data, gas, maxFeePerGas, feeMicros };
}

export async function signTransfer(account: LocalAccount, offer: PayableOffer, draft: Draft): Promise<Signed> {
  const { network, token, recipient, challenge, isSponsored } = offer;
  const { block, memo, data, gas, maxFeePerGas } = draft;
  const validBefore = Math.min(nowInSeconds() + VALIDITY_SECONDS, expiryOf(challenge) ?? Infinity);
  const transaction: Transaction.TransactionSerializableTempo = {
    type: "tempo",
    chainId: Number(network.id.replace("eip155:", "")),
    calls: [{ to: token, data }],
    nonceKey: EXPIRING_NONCE_KEY,
    nonce: 0,
    validBefore,
    gas,
    maxFeePerGas,
    maxPriorityFeePerGas: 0n,
    ...(isSponsored ? { feePayer: true, from: account.address } : { feeToken: token }),
  };
  const signature = await account.signTransaction(transaction, { serializer: Transaction.serialize });
  return {
    headers: credentialFor(challenge, { type: "transaction", signature }, `${network.id}:${account.address}`),
    authorization: {
      network: network.id,
      nonce: memo,
      validBefore,
      from: account.address,
      to: recipient,
      token,
      fromBlock: Number(block),
    },
  };
}
