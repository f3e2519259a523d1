import { messageOf } from "@/lib/core/errors";
import { formatUsd } from "@/lib/core/money/usd";
import { fail, type Finding, type HealthCheck, ok, warn } from "@/lib/system/health";
import type { Network } from "./assets";
import { endpointOf, isSolana, noAnswer } from "./chains/endpoints";
import { TEMPO_NETWORKS } from "./chains/evm";
import { dollarsOn, findRailNetwork, probe, railNetworkIds } from "./chains/networks";
import {
  hasWalletFile,
  type OpenWalletSettings,
  readWalletFile,
  unlockAccount,
  unlockSolanaSigner,
} from "./wallet/wallet";

export const RPC_CHECK = "x402 RPC";

interface AccountCheck {
  finding: Finding;
  address?: string;
}

function checkNetworks(ids: readonly string[]): Finding {
  const networks = ids.flatMap((id) => findRailNetwork(id) ?? []);
  if (networks.length < ids.length || ids.length === 0) {
    const detail = `The rail cannot pay on ${ids.filter((id) => !findRailNetwork(id)).join(", ") || "an empty list"}.`;
    return fail(detail, `Set X402_NETWORKS to some of ${railNetworkIds().join(", ")}`);
  }
  return ok(networks.map(({ name, testnet }) => `${name} (${testnet ? "test tokens" : "real money"})`).join(", "));
}

async function checkWallet(settings: OpenWalletSettings): Promise<AccountCheck> {
  const plain = (settings.privateKey && "X402_PRIVATE_KEY") ?? (settings.phrase && "X402_RECOVERY_PHRASE");
  try {
    const { address } = await unlockAccount(settings);
    if (plain) {
      const fix = `Run tripwire wallet import, then unset ${plain}`;
      return { address, finding: warn(`${address}, from ${plain}, which is not encrypted.`, fix) };
    }
    const lock = readWalletFile(settings.dataDir).lockedBy === "passphrase" ? "its passphrase" : "the root secret";
    return { address, finding: ok(`${address}, unlocked by ${lock}`) };
  } catch (error) {
    if (plain || hasWalletFile(settings.dataDir)) return { finding: fail("It cannot be unlocked.", messageOf(error)) };
    return { finding: fail("There is no wallet.", "Run tripwire wallet create") };
  }
}

function checkSolanaAccount(settings: OpenWalletSettings): Promise<AccountCheck> {
  return unlockSolanaSigner(settings).then(
    ({ address }) => ({ address, finding: ok(address) }),
    (error: unknown) => ({ finding: fail("Nothing can sign there.", messageOf(error)) }),
  );
}

async function checkChain(settings: OpenWalletSettings, network: Network, address?: string): Promise<HealthCheck[]> {
  const { id, name } = network;
  const fix = `Add ${id}=<its JSON-RPC address> to X402_RPC_URLS`;
  const rpc = (finding: Finding): HealthCheck[] => [{ name: RPC_CHECK, ...finding }];
  const unset =
    isSolana(id) || TEMPO_NETWORKS.includes(id)
      ? fail(`${name} has no endpoint, and nothing can be paid there without one.`, fix)
      : warn(`${name} has no endpoint: the balance is unknown, and unconfirmed payments wait for you.`, fix);
  const rpcUrl = endpointOf(settings, id);
  if (!rpcUrl) return rpc(unset);

  const answer = await probe(rpcUrl, id, address);
  if (answer.state === "no_answer") return rpc(fail(noAnswer(name), fix));
  if (answer.state !== "serves") {
    // X402_RPC_URL can serve only one of several networks.
    const isShared = !settings.rpcUrls?.[id] && settings.networks.length > 1;
    return rpc(isShared ? unset : fail(`The endpoint for ${name} serves another chain.`, fix));
  }
  const serves = rpc(ok(`It serves ${name}.`));
  if (answer.balance === undefined) return serves;
  const held = `${formatUsd(answer.balance)} of ${dollarsOn(network)} on ${name}`;
  const funding = answer.balance > 0 ? ok(held) : warn(held, `Send ${dollarsOn(network)} on ${name} to ${address}`);
  return [...serves, { name: "x402 balance", ...funding }];
}

/** Read-only: signs nothing. */
export async function x402Health(settings: OpenWalletSettings): Promise<HealthCheck[]> {
  const networks = settings.networks.flatMap((id) => findRailNetwork(id) ?? []);
  const evm = await checkWallet(settings);
  const solana = evm.address && settings.networks.some(isSolana) ? await checkSolanaAccount(settings) : undefined;
  const chains = await Promise.all(
    networks.map((network) => checkChain(settings, network, (isSolana(network.id) ? solana : evm)?.address)),
  );
  return [
    { name: "x402 network", ...checkNetworks(settings.networks) },
    { name: "x402 wallet", ...evm.finding },
    ...(solana ? [{ name: "x402 Solana", ...solana.finding }] : []),
    ...chains.flat(),
  ];
}
