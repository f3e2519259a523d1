import type { Micros } from "@/lib/core/money/usd";

/** One movement of an account's token, as its chain shows it. */
export interface Transfer {
  /** Unique within the account, and the same at every reading. */
  id: string;
  txHash: string;
  /** Its block's time. */
  at: number;
  /** Negative when money left. Never zero. */
  micros: Micros;
  /** The other wallet, as a quote's `payTo` would name it. */
  counterparty: string;
  /** For money that left: the `ref` of the signed payment, such as its nonce, where the chain shows one. */
  ref?: string;
  /** It paid the network for a transaction. */
  isFee?: boolean;
  /** No reorganisation can undo it. */
  isFinal: boolean;
}

export interface Reading {
  /** Oldest first. One that is not final lies past `cursor`, so the next reading has it again unless it was undone. */
  transfers: Transfer[];
  /** Where the next reading starts. It never moves back, however far the endpoint lags. */
  cursor: string;
  /** The chain's time at `cursor`: every transfer up to then is final, and has been given. */
  finalAt: number;
  /** The balance after the last of `transfers`. Absent when the reading stopped short of the present. */
  balanceMicros?: Micros;
}

/**
 * Reads what came after `cursor`, in a bounded number of calls. Without one it starts at the newest final block.
 * `afresh` says that the last reading did not add up, so nothing remembered from it may be used.
 * It throws when the endpoint is down, lags or serves another chain. Only a `TripwireError`'s message is ever shown,
 * since others may quote the endpoint's address, which often holds a key.
 */
export type ReadAccount = (cursor: string | undefined, afresh: boolean) => Promise<Reading>;

/** One token, on one network, that a rail pays from. */
export interface Account {
  /** CAIP-2. */
  network: string;
  networkName: string;
  testnet: boolean;
  /** The token's symbol. */
  asset: string;
  /** The token's contract or mint. */
  token: string;
  /** Where to send money to fund it. */
  address: string;
  /** Absent when the network has no endpoint. */
  read?: ReadAccount;
}
