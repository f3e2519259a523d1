import { createHash } from "node:crypto";
import {
  type Address,
  address,
  getAddressEncoder,
  getProgramDerivedAddress,
  getTransactionDecoder,
  type Transaction,
} from "@solana/kit";
import { http } from "viem";
import { z } from "zod";
import { SECOND } from "@/lib/core/time";
import type { SignedTransfer, SolanaNetwork } from "./solana";

const RPC_TIMEOUT_MS = 5 * SECOND;
/** The most that an endpoint lists at once. */
const PAGE_SIZE = 1000;
const MAX_PAGES = 50;
/** Validators accept a blockhash for one block longer than they say. */
const SPARE_BLOCKS = 2;

export const TOKEN_PROGRAM = address("TokenkegQfeZyiNwAJbNbGKPFXCWuBvf9Ss623VQ5DA");
const ASSOCIATED_TOKEN_PROGRAM = address("ATokenGPvbdGVxr1b2hvZbsiqW5xWH25efTNsLJA8knL");
const TOKEN_AMOUNT_OFFSET = 64;

const inContext = <Value extends z.ZodType>(value: Value) => z.object({ context: z.object({ slot: z.int() }), value });
const base64Schema = z.tuple([z.base64(), z.literal("base64")]).transform(([text]) => Buffer.from(text, "base64"));
const tokenBalancesSchema = z.array(
  z.object({
    accountIndex: z.int(),
    mint: z.string(),
    owner: z.string().optional(),
    uiTokenAmount: z.object({ amount: z.string().regex(/^\d+$/).transform(BigInt) }),
  }),
);

const entrySchema = z.object({
  signature: z.string().regex(/^[1-9A-HJ-NP-Za-km-z]{64,88}$/),
  slot: z.int(),
  err: z.json(),
  memo: z.string().nullish(),
});

const transactionSchema = z.object({
  blockTime: z.int(),
  transaction: base64Schema.transform((bytes) => getTransactionDecoder().decode(bytes)),
  meta: z.object({
    preTokenBalances: tokenBalancesSchema,
    postTokenBalances: tokenBalancesSchema,
    loadedAddresses: z.object({ writable: z.array(z.string()) }).optional(),
  }),
});

export type ChainTransaction = z.output<typeof transactionSchema>;
export type Entry = z.output<typeof entrySchema>;
type TransferStatus = { state: "used"; txHash: string } | { state: "open" | "dead" | "forgotten" };

export interface Lifetime extends Pick<SignedTransfer, "slot" | "lastValidBlockHeight"> {
  blockhash: string;
}

export function digestOf({ messageBytes }: Transaction): string {
  return createHash("sha256").update(Uint8Array.from(messageBytes)).digest("hex");
}

/** Where an owner's USDC is kept. */
export async function tokenAccountOf({ usdc }: SolanaNetwork, owner: string): Promise<Address> {
  const seeds = [owner, TOKEN_PROGRAM, usdc.address].map((seed) => getAddressEncoder().encode(address(seed)));
  const [account] = await getProgramDerivedAddress({ programAddress: ASSOCIATED_TOKEN_PROGRAM, seeds });
  return account;
}

/** Read-only. Its errors may quote the RPC address, which often holds a key: never show them. */
export class SolanaChain {
  private readonly transport;
  /** One of the free endpoints that Solana itself runs. */
  readonly isPublic: boolean;

  constructor(
    rpcUrl: string,
    readonly network: SolanaNetwork,
  ) {
    this.transport = http(rpcUrl, { timeout: RPC_TIMEOUT_MS, retryCount: 0 })({});
    this.isPublic = new URL(rpcUrl).hostname.endsWith(".solana.com");
  }

  private async ask<Result>(schema: z.ZodType<Result>, method: string, ...params: unknown[]): Promise<Result> {
    return schema.parse(await this.transport.request({ method, params }));
  }

  /** On the wrong cluster every transfer looks unsent, so nothing else is to be believed until this is true. */
  async servesNetwork(): Promise<boolean> {
    const genesis = await this.ask(z.string(), "getGenesisHash");
    return `solana:${genesis.slice(0, 32)}` === this.network.id;
  }

  async lifetime(): Promise<Lifetime> {
    const schema = inContext(z.object({ blockhash: z.string(), lastValidBlockHeight: z.int() }));
    const { context, value } = await this.ask(schema, "getLatestBlockhash", { commitment: "confirmed" });
    return { ...value, slot: context.slot };
  }

  /** In USDC's smallest units, with the slot at which that was so. */
  async balance(owner: string): Promise<{ units: bigint; slot: number }> {
    const schema = inContext(z.object({ owner: z.string(), data: base64Schema }).nullable());
    const account = await tokenAccountOf(this.network, owner);
    const options = { commitment: "confirmed", encoding: "base64" };
    const { context, value } = await this.ask(schema, "getAccountInfo", account, options);
    const units = value?.owner === TOKEN_PROGRAM ? value.data.readBigUInt64LE(TOKEN_AMOUNT_OFFSET) : 0n;
    return { units, slot: context.slot };
  }

  finalized(): Promise<{ absoluteSlot: number; blockHeight: number }> {
    const schema = z.object({ absoluteSlot: z.int(), blockHeight: z.int() });
    return this.ask(schema, "getEpochInfo", { commitment: "finalized" });
  }

  /** In seconds. */
  timeOf(slot: number): Promise<number> {
    return this.ask(z.int(), "getBlockTime", slot);
  }

  /** Whether the endpoint has kept its history back to this slot. One that has not lists nothing, with no error. */
  async remembers(slot: number): Promise<boolean> {
    return (await this.ask(z.int(), "getFirstAvailableBlock")) <= slot;
  }

  /**
   * What succeeded on an owner's USDC from `fromSlot` on, newest first. Behind a load balancer each call may meet
   * another node, and `minContextSlot` makes one that is behind refuse.
   */
  async *history(owner: string, fromSlot: number, minContextSlot: number): AsyncGenerator<Entry> {
    const account = await tokenAccountOf(this.network, owner);
    let before: string | undefined;
    for (let page = 0; page < MAX_PAGES; page++) {
      const options = { commitment: "confirmed", limit: PAGE_SIZE, before, minContextSlot };
      const entries = await this.ask(z.array(entrySchema), "getSignaturesForAddress", account, options);
      yield* entries.filter(({ slot, err }) => slot >= fromSlot && err === null);
      // A short page is not the end: some endpoints give fewer than was asked for.
      const oldest = entries.at(-1);
      if (!oldest || oldest.slot < fromSlot) return;
      before = oldest.signature;
    }
    throw new Error("The account's history is too long to search");
  }

  transaction(signature: string): Promise<ChainTransaction> {
    const options = { commitment: "confirmed", encoding: "base64", maxSupportedTransactionVersion: 0 };
    return this.ask(transactionSchema, "getTransaction", signature, options);
  }

  async statusOf({ from, nonce, memo, slot, lastValidBlockHeight }: SignedTransfer): Promise<TransferStatus> {
    // Read before the search, so that the search covers every block in which the transfer could have run.
    const final = await this.finalized();
    for await (const entry of this.history(from, slot, final.absoluteSlot)) {
      // Anyone can copy a memo, so it only narrows the search.
      if (entry.memo && !entry.memo.includes(memo)) continue;
      const { transaction } = await this.transaction(entry.signature);
      if (digestOf(transaction) === nonce) return { state: "used", txHash: entry.signature };
    }
    if (final.blockHeight <= lastValidBlockHeight + SPARE_BLOCKS) return { state: "open" };
    return { state: (await this.remembers(slot)) ? "dead" : "forgotten" };
  }
}
