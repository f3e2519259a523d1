import { PERMIT2_ADDRESS, x402UptoPermit2ProxyAddress } from "@x402/evm";
import { erc20Abi, type Hex } from "viem";
import { tempoModerato } from "viem/chains";
import { startAnvil } from "./anvil";
import { codeOf } from "./compile";
import { controlChain, devAccount, type EvmChain } from "./evm-chain";

const PATH_USD = "0x20c0000000000000000000000000000000000000";

/** anvil as Tempo's testnet, with Tempo's own transactions, fees and pathUSD. */
export async function startTempoChain() {
  // Its default hard fork predates expiring nonces.
  const anvil = await startAnvil(["--network", "tempo", "--hardfork", "T3", "--chain-id", String(tempoModerato.id)]);
  const control = controlChain(anvil.url, tempoModerato, PATH_USD);
  await control.finalize();
  return {
    ...control,
    close: anvil.close,

    /** A deposit. Returns its transaction. */
    mint: (to: Hex, micros: number) =>
      control.mined(
        control.client.writeContract({
          account: devAccount(0),
          address: PATH_USD,
          abi: erc20Abi,
          functionName: "transfer",
          args: [to, BigInt(micros)],
        }),
      ),
  };
}

export type TempoChain = Awaited<ReturnType<typeof startTempoChain>>;

/** What `upto` needs: the real Permit2, which anvil ships only as Tempo, and `UptoProxy.sol`. */
export async function installPermit2({ client }: EvmChain, tempo: TempoChain): Promise<void> {
  const permit2 = await tempo.client.getCode({ address: PERMIT2_ADDRESS });
  await client.setCode({ address: PERMIT2_ADDRESS, bytecode: permit2! });
  await client.setCode({ address: x402UptoPermit2ProxyAddress, bytecode: await codeOf("UptoProxy") });
}
