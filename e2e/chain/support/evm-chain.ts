import { type Chain, createTestClient, erc20Abi, type Hex, http, parseAbi, publicActions, walletActions } from "viem";
import { mnemonicToAccount } from "viem/accounts";
import { baseSepolia } from "viem/chains";
import { BASE_SEPOLIA } from "@/e2e/fakes/merchant/quotes";
import { startAnvil } from "./anvil";
import { codeOf } from "./compile";

const MINT_ABI = parseAbi(["function mint(address to, uint256 value)"]);

/** The accounts that anvil funds with gas: 0 mints, and 1 is the facilitator. */
export const devAccount = (addressIndex: number) =>
  mnemonicToAccount("test test test test test test test test test test test junk", { addressIndex });

/** Drives a running anvil and reads one six-decimal token on it, so that every amount is in micro-dollars. */
export function controlChain(url: string, { id, name, nativeCurrency }: Chain, token: Hex) {
  // Without the network's public endpoints, so that nothing can fall back on them.
  const chain = { id, name, nativeCurrency, rpcUrls: { default: { http: [url] } } };
  const transport = http(url, { retryCount: 0, timeout: 60_000 });
  const client = createTestClient({ mode: "anvil", chain, transport, pollingInterval: 20, cacheTime: 0 })
    .extend(publicActions)
    .extend(walletActions);
  const erc20 = { address: token, abi: erc20Abi } as const;
  const mine = (blocks = 1) => client.mine({ blocks, interval: 0 });

  async function mined(sending: Promise<Hex>): Promise<Hex> {
    const { status, transactionHash } = await client.waitForTransactionReceipt({ hash: await sending });
    if (status !== "success") throw new Error(`${transactionHash} reverted`);
    return transactionHash;
  }

  return {
    url,
    /** CAIP-2. */
    network: `eip155:${id}` as const,
    token,
    client,
    mine,
    mined,
    /** Mines enough for every block so far to be final. */
    finalize: () => mine(3),

    balanceOf: async (owner: Hex) =>
      Number(await client.readContract({ ...erc20, functionName: "balanceOf", args: [owner] })),

    async transfersFrom(from: Hex) {
      const logs = await client.getContractEvents({ ...erc20, eventName: "Transfer", args: { from }, fromBlock: 0n });
      return logs.map(({ args, transactionHash }) => ({
        to: args.to!,
        micros: Number(args.value),
        txHash: transactionHash,
      }));
    },

    /** Moves the chain's clock, and makes a block at the new time final. Signatures carry the real time, so rewind after. */
    async advance(seconds: number) {
      await client.increaseTime({ seconds });
      await mine(3);
    },

    /** Marks this moment. The function it returns goes back to it, once, and sets the chain's clock to the real one. */
    async checkpoint() {
      const snapshot = await client.snapshot();
      return async () => {
        await client.revert({ id: snapshot });
        await client.request({ method: "evm_setTime", params: [Math.floor(Date.now() / 1000)] } as never);
      };
    },

    /** Replaces the newest `depth` blocks with empty ones. */
    reorganise: (depth: number) => client.request({ method: "anvil_reorg", params: [depth, []] } as never),
  };
}

/** anvil as Base Sepolia, with `Token.sol` at USDC's address. */
export async function startEvmChain() {
  const [anvil, bytecode] = await Promise.all([startAnvil(["--chain-id", String(baseSepolia.id)]), codeOf("Token")]);
  const control = controlChain(anvil.url, baseSepolia, BASE_SEPOLIA.asset as Hex);
  const { client, token: address, mined } = control;
  await client.setCode({ address, bytecode });
  await control.finalize();

  return {
    ...control,
    close: anvil.close,

    /** A deposit. Returns its transaction. */
    mint: (to: Hex, micros: number) =>
      mined(
        client.writeContract({
          account: devAccount(0).address,
          address,
          abi: MINT_ABI,
          functionName: "mint",
          args: [to, BigInt(micros)],
        }),
      ),

    /** A plain transfer by whoever holds `from`'s key: a refund, or a theft. Returns its transaction. */
    async transfer(from: Hex, to: Hex, micros: number) {
      await client.impersonateAccount({ address: from });
      await client.setBalance({ address: from, value: 10n ** 18n });
      const args = [to, BigInt(micros)] as const;
      return mined(client.writeContract({ account: from, address, abi: erc20Abi, functionName: "transfer", args }));
    },
  };
}

export type EvmChain = Awaited<ReturnType<typeof startEvmChain>>;
