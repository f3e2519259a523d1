import { messageOf } from "@/lib/core/errors";
import { formatUsd } from "@/lib/core/money/usd";
import type { HealthCheck } from "@/lib/system/health";
import type { Network } from "./assets";
import { endpointOf, isSolana } from "./chains/endpoints";
import { TEMPO_NETWORKS } from "./chains/evm";
import { dollarsOn, findRailNetwork, probe, railNetworkIds } from "./chains/networks";
import type { OpenWalletSettings } from "./wallet/open-wallet";
import { hasWalletFile, readWalletFile, unlockAccount, unlockSolanaSigner } from "./wallet/wallet";

export const RPC_CHECK = "x402 RPC";

interface AccountCheck {
  check: HealthCheck;
  address?: string;
}

function checkNetworks(ids: readonly string[]): HealthCheck {
  const name = "x402 network";
  const networks = ids.flatMap((id) => findRailNetwork(id) ?? []);
  if (networks.length < ids.length || ids.length === 0) {
    const detail = `The rail cannot pay on ${ids.filter((id) => !findRailNetwork(id)).join(", ") || "an empty list"}.`;
    return { name, state: "fail", detail, fix: `Set X402_NETWORKS to some of ${railNetworkIds().join(", ")}` };
  }
  const detail = networks.map((network) => `${network.name} (${network.testnet ? "test tokens" : "real money"})`);
  return { name, state: "ok", detail: detail.join(", ") };
}

async function checkWallet(settings: OpenWalletSettings): Promise<AccountCheck> {
  const name = "x402 wallet";
  const plain = (settings.privateKey && "X402_PRIVATE_KEY") ?? (settings.phrase && "X402_RECOVERY_PHRASE");
  try {
    const { address } = await unlockAccount(settings);
    if (plain) {
      const detail = `${address}, from ${plain}, which is not encrypted.`;
      return {
        address,
        check: { name, state: "warn", detail, fix: `Run tripwire wallet import, then unset ${plain}` },
      };
    }
    const lock = readWalletFile(settings.dataDir).lockedBy === "passphrase" ? "its passphrase" : "the root secret";
    return { address, check: { name, state: "ok", detail: `${address}, unlocked by ${lock}` } };
  } catch (error) {
    const isMissing = !plain && !hasWalletFile(settings.dataDir);
    const fault = isMissing
      ? { detail: "There is no wallet.", fix: "Run tripwire wallet create" }
      : { detail: "It cannot be unlocked.", fix: messageOf(error) };
    return { check: { name, state: "fail", ...fault } };
  }
}

function checkSolanaAccount(settings: OpenWalletSettings): Promise<AccountCheck> {
  const name = "x402 Solana";
  return unlockSolanaSigner(settings).then(
    ({ address }) => ({ address, check: { name, state: "ok", detail: address } }),
    (error: unknown) => ({ check: { name, state: "fail", detail: "Nothing can sign there.", fix: messageOf(error) } }),
  );
}

async function checkChain(settings: OpenWalletSettings, network: Network, address?: string): Promise<HealthCheck[]> {
  const { id } = network;
  const fix = `Add ${id}=<its JSON-RPC address> to X402_RPC_URLS`;
  const fault = (state: "warn" | "fail", detail: string): HealthCheck[] => [{ name: RPC_CHECK, state, detail, fix }];
  const unset =
    isSolana(id) || TEMPO_NETWORKS.includes(id)
      ? fault("fail", `${network.name} has no endpoint, and nothing can be paid there without one.`)
      : fault(
          "warn",
          `${network.name} has no endpoint: the balance is unknown, and unconfirmed payments wait for you.`,
        );
  const rpcUrl = endpointOf(settings, id);
  if (!rpcUrl) return unset;

  const answer = await probe(rpcUrl, id, address);
  if (answer.state === "no_answer") return fault("fail", `The endpoint for ${network.name} gave no usable answer.`);
  if (answer.state !== "serves") {
    // X402_RPC_URL can serve only one of several networks.
    const isShared = !settings.rpcUrls?.[id] && settings.networks.length > 1;
    return isShared ? unset : fault("fail", `The endpoint for ${network.name} serves another chain.`);
  }
  const rpc: HealthCheck = { name: RPC_CHECK, state: "ok", detail: `It serves ${network.name}.` };
  if (answer.balance === undefined) return [rpc];
  const funding =
    answer.balance > 0
      ? { state: "ok" as const }
      : { state: "warn" as const, fix: `Send ${dollarsOn(network)} on ${network.name} to ${address}` };
  return [
    rpc,
    {
      name: "x402 balance",
      detail: `${formatUsd(answer.balance)} of ${dollarsOn(network)} on ${network.name}`,
      ...funding,
    },
  ];
}

/** Read-only: signs nothing. */
export async function x402Health(settings: OpenWalletSettings): Promise<HealthCheck[]> {
  const networks = settings.networks.flatMap((id) => findRailNetwork(id) ?? []);
  const evm = await checkWallet(settings);
  const solana = evm.address && settings.networks.some(isSolana) ? await checkSolanaAccount(settings) : undefined;
  const chains = await Promise.all(
    networks.map((network) => checkChain(settings, network, (isSolana(network.id) ? solana : evm)?.address)),
  );
  return [checkNetworks(settings.networks), evm.check, ...(solana ? [solana.check] : []), ...chains.flat()];
}
