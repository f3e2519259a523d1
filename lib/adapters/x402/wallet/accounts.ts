import type { Account } from "@/lib/payments/accounts";
import { type Asset, findNetwork, type Network } from "@/lib/adapters/x402/assets";
import { isSolana } from "@/lib/adapters/x402/chains/endpoints";
import { addressSchema } from "@/lib/adapters/x402/chains/evm";
import type { Wallet } from "@/lib/adapters/x402/schemes/scheme";
import { findSolanaNetwork } from "@/lib/adapters/x402/chains/solana";

/** A network's USDC, or else its other dollars. With six decimals, a balance is a whole number of micro-dollars. */
function assetsHeldOn({ assets }: Network): Asset[] {
  const usdc = assets.filter(({ domain }) => domain);
  return usdc.length > 0 ? usdc : assets.filter(({ decimals }) => decimals === 6);
}

function describe({ id, name, testnet }: Network, asset: Asset): Omit<Account, "address"> {
  return { network: id, networkName: name, testnet: testnet === true, asset: asset.symbol, token: asset.address };
}

async function evmAccounts(network: Network, wallet: Wallet): Promise<Account[]> {
  const { address } = await wallet.account();
  const rpcUrl = wallet.endpoint(network.id);
  const { readEvmAccount } = await import("@/lib/adapters/x402/chains/evm-transfers");
  return assetsHeldOn(network).map((asset) => {
    const held = { network: network.id, token: addressSchema.parse(asset.address), address };
    return { ...describe(network, asset), address, read: rpcUrl ? readEvmAccount(rpcUrl, held) : undefined };
  });
}

async function solanaAccounts(id: string, wallet: Wallet): Promise<Account[]> {
  const [network, rpcUrl] = [findSolanaNetwork(id), wallet.endpoint(id)];
  if (!network || !(await wallet.addresses()).solana) return [];
  const { address } = await wallet.solanaSigner();
  const [{ SolanaChain }, { readSolanaAccount }] = await Promise.all([
    import("@/lib/adapters/x402/chains/solana-chain"),
    import("@/lib/adapters/x402/chains/solana-transfers"),
  ]);
  const chain = rpcUrl ? new SolanaChain(rpcUrl, network) : undefined;
  const read = chain && readSolanaAccount(chain, address);
  return [{ ...describe(network, network.usdc), address, read }];
}

/** Every token that the wallet pays with, on every network that it pays on. */
export async function accountsOf(wallet: Wallet): Promise<Account[]> {
  const networks = wallet.networks.flatMap((id) => findNetwork(id) ?? []);
  const accounts = networks.map((network) =>
    isSolana(network.id) ? solanaAccounts(network.id, wallet) : evmAccounts(network, wallet),
  );
  return (await Promise.all(accounts)).flat();
}
