import type { Command } from "commander";
import { generatePrivateKey } from "viem/accounts";
import { connectChain } from "@/lib/adapters/x402/chain";
import { findPayableNetwork, type Hex } from "@/lib/adapters/x402/evm";
import { decryptWallet, requireNoWallet, saveWallet, unlockAccount, walletPath } from "@/lib/adapters/x402/wallet";
import { type ReportOptions, print, report, warn } from "@/lib/cli/output";
import { ask, askHidden, isInteractive } from "@/lib/cli/prompt";
import { readWalletSettings } from "@/lib/cli/wallet-settings";
import { TripwireError } from "@/lib/core/errors";
import { formatUsd, toUsd } from "@/lib/core/money/usd";

const PRIVATE_KEY = /^["']?(?:0x)?([0-9a-f]{64})["']?$/i;

async function askPrivateKey(): Promise<Hex> {
  const [, digits] = PRIVATE_KEY.exec((await askHidden("Private key")).trim()) ?? [];
  if (digits) return `0x${digits}`;
  const advice =
    "Give its 64 hexadecimal digits alone, at the prompt or on standard input. A seed phrase is not taken.";
  throw new TripwireError("invalid_request", `That is not a private key. ${advice}`);
}

async function save(getKey: () => Hex | Promise<Hex>, options: ReportOptions): Promise<void> {
  const settings = readWalletSettings("save");
  requireNoWallet(settings.dataDir);
  const address = await saveWallet(await getKey(), settings);
  const path = walletPath(settings.dataDir);
  const lock = settings.walletPassphrase ? "TRIPWIRE_WALLET_PASSPHRASE" : "the root secret";
  report(options, { address, path }, () =>
    [
      `Address: ${address}`,
      `The key is in ${path}, encrypted with ${lock}.`,
      "Before you fund it, keep a copy of the key somewhere else: tripwire wallet export",
    ].join("\n"),
  );
  if (settings.privateKey) warn("X402_PRIVATE_KEY is set, and pays in place of this wallet until you unset it.");
}

async function exportKey(): Promise<void> {
  const privateKey = await decryptWallet(readWalletSettings("read"));
  warn("Whoever has this key can spend the wallet without Tripwire's checks. Never show it to an agent.");
  const isOnScreen = isInteractive() && process.stdout.isTTY;
  if (isOnScreen && !/^y(es)?$/i.test(await ask("Show it on this screen? (yes or no)", "no"))) return;
  print(privateKey);
}

/** Derived from the key, never read off the file: money sent to a wallet that cannot be unlocked is lost. */
async function showAddress(options: ReportOptions): Promise<void> {
  const { address } = await unlockAccount(readWalletSettings("read"));
  report(options, { address }, () => address);
}

async function showBalance(options: ReportOptions): Promise<void> {
  const settings = readWalletSettings("read");
  const { address } = await unlockAccount(settings);
  const refuse = (problem: string): never => {
    throw new TripwireError(
      "unavailable",
      `${problem} Set X402_RPC_URL to a JSON-RPC endpoint of ${settings.networks.join(" or ")}.`,
    );
  };
  const noAnswer = (): never => refuse("The RPC endpoint gave no usable answer.");
  const chain = connectChain(settings.rpcUrl ?? refuse("The balance is read from the chain."));
  const served = await chain.networkId().catch(noAnswer);
  const listed = settings.networks.includes(served) ? findPayableNetwork(served) : undefined;
  const network = listed ?? refuse(`The RPC endpoint serves ${served}, which the rail does not pay on.`);
  const micros = (await chain.balance(network, address).catch(noAnswer)) ?? noAnswer();
  const testnet = network.testnet ?? false;
  report(
    options,
    { address, network: network.id, testnet, balanceUsd: toUsd(micros) },
    () => `${formatUsd(micros)} of ${testnet ? "test " : ""}USDC on ${network.name}, at ${address}`,
  );
}

export function define(command: Command): void {
  const reporting = (name: string, description: string): Command =>
    command.command(name).description(description).option("--json", "print JSON");
  reporting("create", "Make a new key and store it encrypted").action((options: ReportOptions) =>
    save(generatePrivateKey, options),
  );
  reporting("import", "Store a key from a hidden prompt or standard input, never from an argument").action(
    (options: ReportOptions) => save(askPrivateKey, options),
  );
  command.command("export").description("Print the private key").action(exportKey);
  reporting("address", "Print the address to fund").action(showAddress);
  reporting("balance", "Read the USDC balance through X402_RPC_URL").action(showBalance);
}
