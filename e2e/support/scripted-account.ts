import { usd } from "@/lib/core/money/usd";
import type { Account, Transfer } from "@/lib/payments/accounts";
import { wallet } from "./ports";

/** An account that holds $10, on a chain where each transfer is a block. `state` says how its endpoint behaves. */
export function scriptedAccount(network = "eip155:8453") {
  const transfers: Omit<Transfer, "isFinal">[] = [];
  const state = { finalBlocks: 0, finalAt: 0, isDown: false, leavesOutTransfers: false, strayMicros: 0 };
  let made = 0;
  const account: Account = {
    network,
    networkName: network,
    testnet: false,
    asset: "USDC",
    token: wallet("c"),
    address: wallet("1"),
    async read(cursor = String(state.finalBlocks)) {
      if (state.isDown) throw new Error("https://rpc.example/secret-key is down");
      const all = transfers.map((transfer, block) => ({ ...transfer, isFinal: block < state.finalBlocks }));
      return {
        transfers: state.leavesOutTransfers ? [] : all.slice(Number(cursor)),
        cursor: String(state.finalBlocks),
        finalAt: state.finalAt,
        balanceMicros: all.reduce((sum, { micros }) => sum + micros, usd(10) + state.strayMicros),
      };
    },
  };
  return {
    account,
    state,
    transfers,
    /** Returns its transaction. */
    move(dollars: number, fields: Partial<Transfer> = {}) {
      const txHash = `0x${String(++made).padStart(64, "0")}`;
      const at = Date.UTC(2100, 0);
      transfers.push({
        id: txHash,
        txHash,
        at,
        micros: Math.sign(dollars) * usd(Math.abs(dollars)),
        counterparty: wallet("a"),
        ...fields,
      });
      return txHash;
    },
    finalize: (finalAt = state.finalAt) => Object.assign(state, { finalBlocks: transfers.length, finalAt }),
  };
}
