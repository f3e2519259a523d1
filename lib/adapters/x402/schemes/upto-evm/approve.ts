import { PERMIT2_ADDRESS } from "@x402/evm";
import { erc20Abi } from "viem";
import { writeContract } from "viem/actions";
import type { Hex, PayableNetwork } from "@/lib/adapters/x402/chains/evm";
import { askChain, type Unanswered } from "@/lib/adapters/x402/schemes/evm/ask-chain";
import type { Wallet } from "@/lib/adapters/x402/schemes/scheme";
import { TripwireError } from "@/lib/core/errors";
import type { Micros } from "@/lib/core/money/usd";
import { MINUTE } from "@/lib/core/time";

/** Sets how much USDC Permit2 may move, by a transaction whose gas the wallet pays. Returns it once it is in a block. */
export async function approvePermit2(wallet: Wallet, { id, name, usdc }: PayableNetwork, micros: Micros): Promise<Hex> {
  const account = await wallet.account();
  const sent = await askChain(wallet, id, async (client): Promise<{ hash: Hex } | Unanswered> => {
    if ((await client.getBalance(account)) === 0n)
      return {
        problem: `An approval costs gas, and the wallet has none on ${name}. Send a little to ${account.address}.`,
      };
    // USDC's units are micro-dollars.
    const args = [PERMIT2_ADDRESS, BigInt(micros)] as const;
    const hash = await writeContract(client, {
      account,
      chain: null,
      address: usdc.address,
      abi: erc20Abi,
      functionName: "approve",
      args,
    });
    const receipt = await client.waitForTransactionReceipt({ hash, timeout: 2 * MINUTE }).catch(() => undefined);
    return receipt?.status === "success"
      ? { hash }
      : { problem: `${hash} was sent, and has not succeeded. Run this again.` };
  });
  if ("problem" in sent) throw new TripwireError("unavailable", sent.problem);
  return sent.hash;
}
