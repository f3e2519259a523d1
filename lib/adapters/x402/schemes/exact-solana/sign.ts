import { randomBytes, randomInt } from "node:crypto";
import {
  AccountRole,
  address,
  appendTransactionMessageInstructions,
  blockhash,
  compileTransaction,
  createTransactionMessage,
  getBase64EncodedWireTransaction,
  getU32Encoder,
  getU64Encoder,
  type Instruction,
  type KeyPairSigner,
  partiallySignTransaction,
  pipe,
  setTransactionMessageFeePayer,
  setTransactionMessageLifetimeUsingBlockhash,
} from "@solana/kit";
import { digestOf, type Lifetime, TOKEN_PROGRAM, tokenAccountOf } from "@/lib/adapters/x402/chains/solana-chain";
import type { Signer } from "@/lib/adapters/x402/schemes/scheme";
import { paymentHeader } from "@/lib/adapters/x402/schemes/terms";
import { SECOND } from "@/lib/core/time";
import type { PayableOffer } from "./scheme";

const COMPUTE_BUDGET_PROGRAM = address("ComputeBudget111111111111111111111111111111");
const MEMO_PROGRAM = address("MemoSq4gqABAXKb96qnH8TysNcWxMyWCqXgDLGmfcHr");
const [SET_UNIT_LIMIT, SET_UNIT_PRICE, TRANSFER_CHECKED] = [2, 3, 12];

/** Enough for the transfer and a memo of 32 bytes. The memo program's work grows with each byte after those. */
const BASE_UNITS = 20_000;
const UNITS_PER_MEMO_BYTE = 500;
const MEMO_BYTES = 32;
/** In millionths of a lamport for a unit. At the top, it adds about a tenth to the facilitator's fee. */
const MAX_UNIT_PRICE = 50_000;

/** A blockhash lasts 150 blocks, about a minute. This bounds retries, and never proves an expiry: the chain does. */
const VALIDITY_SECONDS = 180;

let lastUnitPrice = randomInt(MAX_UNIT_PRICE);

/** Under one merchant's memo and one blockhash, two payments would be one transaction. The fee sets them apart. */
function unitPriceFor({ memo }: PayableOffer): number {
  return memo ? (lastUnitPrice = (lastUnitPrice % MAX_UNIT_PRICE) + 1) : 1;
}

/** In the order that facilitators require. */
async function instructionsFor(owner: KeyPairSigner, offer: PayableOffer, memo: string): Promise<Instruction[]> {
  const { network, recipient, units } = offer;
  const unitLimit = BASE_UNITS + UNITS_PER_MEMO_BYTE * Math.max(0, Buffer.byteLength(memo) - MEMO_BYTES);
  const [u32, u64] = [getU32Encoder(), getU64Encoder()];
  return [
    { programAddress: COMPUTE_BUDGET_PROGRAM, data: Uint8Array.of(SET_UNIT_LIMIT, ...u32.encode(unitLimit)) },
    { programAddress: COMPUTE_BUDGET_PROGRAM, data: Uint8Array.of(SET_UNIT_PRICE, ...u64.encode(unitPriceFor(offer))) },
    {
      programAddress: TOKEN_PROGRAM,
      accounts: [
        { address: await tokenAccountOf(network, owner.address), role: AccountRole.WRITABLE },
        { address: address(network.usdc.address), role: AccountRole.READONLY },
        { address: await tokenAccountOf(network, recipient), role: AccountRole.WRITABLE },
        { address: owner.address, role: AccountRole.READONLY_SIGNER },
      ],
      data: Uint8Array.of(TRANSFER_CHECKED, ...u64.encode(BigInt(units)), network.usdc.decimals),
    },
    { programAddress: MEMO_PROGRAM, data: Buffer.from(memo) },
  ];
}

/**
 * Builds the transfer from checked values alone, and throws if they make no transaction. The official client is not
 * used, since it calls the chain while it signs, and takes its blockhash from the merchant.
 */
export async function signerFor(owner: KeyPairSigner, offer: PayableOffer, lifetime: Lifetime): Promise<Signer> {
  const { slot, lastValidBlockHeight } = lifetime;
  const memo = offer.memo ?? randomBytes(MEMO_BYTES / 2).toString("hex");
  const instructions = await instructionsFor(owner, offer, memo);
  const recent = { blockhash: blockhash(lifetime.blockhash), lastValidBlockHeight: BigInt(lastValidBlockHeight) };
  const unsigned = pipe(
    createTransactionMessage({ version: 0 }),
    (message) => setTransactionMessageFeePayer(address(offer.feePayer), message),
    (message) => setTransactionMessageLifetimeUsingBlockhash(recent, message),
    (message) => compileTransaction(appendTransactionMessageInstructions(instructions, message)),
  );

  return async (extensions) => {
    const transaction = getBase64EncodedWireTransaction(await partiallySignTransaction([owner.keyPair], unsigned));
    const validBefore = Math.ceil(Date.now() / SECOND) + VALIDITY_SECONDS;
    const named = { network: offer.network.id, from: owner.address, nonce: digestOf(unsigned) };
    return {
      headers: paymentHeader(offer, { transaction }, extensions),
      authorization: { ...named, validBefore, memo, slot, lastValidBlockHeight },
    };
  };
}
