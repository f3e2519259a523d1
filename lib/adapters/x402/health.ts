import { messageOf } from "@/lib/core/errors";
import { formatUsd } from "@/lib/core/money/usd";
import type { HealthCheck } from "@/lib/system/health";
import { findPayableNetwork, type Hex, payableNetworkIds } from "./evm";
import { hasWalletFile, readWalletFile, unlockAccount, type WalletSettings } from "./wallet";

interface X402HealthOptions extends WalletSettings {
  networks: readonly string[];
  rpcUrl?: string;
}

function checkNetworks(ids: readonly string[]): HealthCheck {
  const name = "x402 network";
  const networks = ids.flatMap((id) => findPayableNetwork(id) ?? []);
  if (networks.length < ids.length || ids.length === 0) {
    const detail = `The rail cannot pay on ${ids.filter((id) => !findPayableNetwork(id)).join(", ") || "an empty list"}.`;
    return { name, state: "fail", detail, fix: `Set X402_NETWORKS to some of ${payableNetworkIds().join(", ")}` };
  }
  const detail = networks.map((network) => `${network.name} (${network.testnet ? "test tokens" : "real money"})`);
  return { name, state: "ok", detail: detail.join(", ") };
}

async function checkWallet(options: X402HealthOptions): Promise<{ check: HealthCheck; address?: Hex }> {
  const name = "x402 wallet";
  try {
    const { address } = await unlockAccount(options);
    if (options.privateKey) {
      const detail = `${address}, from X402_PRIVATE_KEY, which is not encrypted.`;
      return {
        address,
        check: { name, state: "warn", detail, fix: "Run tripwire wallet import, then unset X402_PRIVATE_KEY" },
      };
    }
    const lock = readWalletFile(options.dataDir).lockedBy === "passphrase" ? "its passphrase" : "the root secret";
    return { address, check: { name, state: "ok", detail: `${address}, unlocked by ${lock}` } };
  } catch (error) {
    const isMissing = !options.privateKey && !hasWalletFile(options.dataDir);
    const fault = isMissing
      ? { detail: "There is no wallet.", fix: "Run tripwire wallet create" }
      : { detail: "It cannot be unlocked.", fix: messageOf(error) };
    return { check: { name, state: "fail", ...fault } };
  }
}

async function checkChain({ rpcUrl, networks }: X402HealthOptions, address: Hex | undefined): Promise<HealthCheck[]> {
  const name = "x402 RPC";
  const fix = `Set X402_RPC_URL to a JSON-RPC endpoint of ${networks.join(" or ")}`;
  if (!rpcUrl)
    return [
      { name, state: "warn", detail: "Not set: the balance is unknown, and unconfirmed payments wait for you.", fix },
    ];

  const chain = (await import("./chain")).connectChain(rpcUrl);
  const served = await chain.networkId().catch(() => undefined);
  if (!served) return [{ name, state: "fail", detail: "The endpoint gave no usable answer.", fix }];
  const network = networks.includes(served) ? findPayableNetwork(served) : undefined;
  if (!network) return [{ name, state: "fail", detail: `It serves ${served}, which the rail does not pay on.`, fix }];

  const others = networks.filter((id) => id !== served).join(", ");
  const rpc: HealthCheck = others
    ? {
        name,
        state: "warn",
        detail: `It serves ${network.name}. Unconfirmed payments on ${others} wait for you.`,
        fix: `Set X402_NETWORKS=${served}`,
      }
    : { name, state: "ok", detail: `It serves ${network.name}.` };
  if (!address) return [rpc];

  const balance = await chain.balance(network, address).catch(() => undefined);
  if (balance === undefined)
    return [rpc, { name: "x402 balance", state: "fail", detail: "It could not be read.", fix }];
  const detail = `${formatUsd(balance)} of USDC on ${network.name}`;
  const funding =
    balance > 0
      ? { state: "ok" as const }
      : { state: "warn" as const, fix: `Send USDC on ${network.name} to ${address}` };
  return [rpc, { name: "x402 balance", detail, ...funding }];
}

/** Read-only: signs nothing. */
export async function x402Health(options: X402HealthOptions): Promise<HealthCheck[]> {
  const { check, address } = await checkWallet(options);
  return [checkNetworks(options.networks), check, ...(await checkChain(options, address))];
}
