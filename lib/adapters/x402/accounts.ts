import type { Account } from "@/lib/payments/accounts";
import { type Asset, findNetwork, type Network } from "./assets";
import { isSolana } from "./endpoints";
import { addressSchema } from "./evm";
import type { Wallet } from "./schemes/scheme";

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
  const { readEvmAccount } = await import("./evm-transfers");
  return assetsHeldOn(network).map((asset) => {
    const held = { network: network.id, token: addressSchema.parse(asset.address), address };
    return { ...describe(network, asset), address, read: rpcUrl ? readEvmAccount(rpcUrl, held) : undefined };
  });
}

/** Every token that the wallet pays with, on every network that it pays on. */
export async function accountsOf(wallet: Wallet): Promise<Account[]> {
  const networks = wallet.networks.flatMap((id) => findNetwork(id) ?? []);
  const accounts = networks.filter(({ id }) => !isSolana(id)).map((network) => evmAccounts(network, wallet));
  return (await Promise.all(accounts)).flat();
}
