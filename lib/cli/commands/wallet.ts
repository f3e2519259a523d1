import type { Command } from "commander";
import { endpointOf, isSolana } from "@/lib/adapters/x402/chains/endpoints";
import { findPayableNetwork } from "@/lib/adapters/x402/chains/evm";
import { dollarsOn, findRailNetwork, probe } from "@/lib/adapters/x402/chains/networks";
import type { Addresses } from "@/lib/adapters/x402/schemes/scheme";
import {
  addPhrase,
  decryptWallet,
  openWallet,
  type OpenWalletSettings,
  readAddresses,
  requireNoWallet,
  saveWallet,
  unlockAccount,
  unlockSolanaSigner,
  walletPath,
  type WalletSettings,
} from "@/lib/adapters/x402/wallet/wallet";
import { evmKeyOf, newPhrase, parseKeys } from "@/lib/adapters/x402/wallet/wallet-keys";
import { print, report, reporting, type ReportOptions, warn } from "@/lib/cli/output";
import { ask, askHidden, isInteractive } from "@/lib/cli/prompt";
import { readWalletSettings } from "@/lib/cli/settings";
import { TripwireError } from "@/lib/core/errors";
import { formatUsd, toUsd } from "@/lib/core/money/usd";

function reportSaved(options: ReportOptions, { evm, solana }: Addresses, settings: WalletSettings): void {
  const path = walletPath(settings.dataDir);
  const [kept, how] = solana ? ["recovery phrase", "export --phrase"] : ["key", "export"];
  report(options, { address: evm, solanaAddress: solana, path }, [
    `Address: ${evm}`,
    solana && `On Solana: ${solana}`,
    `The ${kept} is in ${path}, encrypted.`,
    `Before you fund it, keep a copy of the ${kept} somewhere else: tripwire wallet ${how}`,
  ]);
  if (settings.privateKey) warn("X402_PRIVATE_KEY is set, and pays in place of this wallet until you unset it.");
  if (settings.phrase) warn("X402_RECOVERY_PHRASE is set, and pays in place of this wallet until you unset it.");
}

async function save(getKeys: () => string | Promise<string>, options: ReportOptions): Promise<void> {
  const settings = readWalletSettings("save");
  requireNoWallet(settings.dataDir);
  reportSaved(options, await saveWallet(await getKeys(), settings), settings);
  const lock = settings.walletPassphrase ? "TRIPWIRE_WALLET_PASSPHRASE" : "the root secret";
  if (!options.json) print(`It is locked with ${lock}.`);
}

async function addSolana(options: ReportOptions & { import?: boolean }): Promise<void> {
  const settings = readWalletSettings("read");
  const phrase = options.import ? await askHidden("Recovery phrase") : newPhrase();
  reportSaved(options, await addPhrase(phrase, settings), settings);
  warn("The phrase restores only the Solana account, so keep your copy of the key too. Take a new backup.");
}

async function exportKeys(options: { phrase?: boolean }): Promise<void> {
  const keys = parseKeys(await decryptWallet(readWalletSettings("read")));
  const secret = options.phrase ? keys.phrase : await evmKeyOf(keys);
  if (!secret)
    throw new TripwireError("not_found", "This wallet has a key and no phrase. Run `tripwire wallet export` for it.");
  warn("Whoever has this can spend the wallet without Tripwire's checks. Never show it to an agent.");
  if (!options.phrase && keys.phrase) warn("This key does not restore the Solana account. For that, add --phrase.");
  if (options.phrase && keys.privateKey) warn("This phrase does not restore the EVM key. For that, drop --phrase.");
  const isOnScreen = isInteractive() && process.stdout.isTTY;
  if (isOnScreen && !/^y(es)?$/i.test(await ask("Show it on this screen? (yes or no)", "no"))) return;
  print(secret);
}

/** Derived from the keys, never read off the file: money sent to a wallet that cannot be unlocked is lost. */
async function provenAddresses(settings: WalletSettings): Promise<{ address: string; solanaAddress?: string }> {
  const { address } = await unlockAccount(settings);
  const { solana } = await readAddresses(settings);
  return { address, solanaAddress: solana && (await unlockSolanaSigner(settings)).address };
}

async function showAddress(options: ReportOptions & { solana?: boolean }): Promise<void> {
  const settings = readWalletSettings("read");
  const addresses = await provenAddresses(settings);
  const { address } = options.solana ? await unlockSolanaSigner(settings) : addresses;
  report(options, addresses, address);
}

/** One network's balance, or why there is none. */
async function balanceOn(settings: OpenWalletSettings, id: string, address: string | undefined) {
  const [network, rpcUrl] = [findRailNetwork(id), endpointOf(settings, id)];
  if (!network) return `The rail cannot pay on ${id}. Take it out of X402_NETWORKS.`;
  if (!address) return "The wallet has no Solana account. Run `tripwire wallet add-solana`.";
  const answer = rpcUrl ? await probe(rpcUrl, id, address) : undefined;
  if (answer?.state !== "serves" || answer.balance === undefined) {
    const fault = answer?.state === "other_chain" ? "serves another chain" : "gave no usable answer";
    const problem = answer ? `The endpoint for ${network.name} ${fault}.` : `${network.name} has no endpoint.`;
    return `${problem} Add ${id}=<its JSON-RPC address> to X402_RPC_URLS.`;
  }
  const testnet = network.testnet ?? false;
  const line = `${formatUsd(answer.balance)} of ${testnet ? "test " : ""}${dollarsOn(network)} on ${network.name}, at ${address}`;
  return { line, account: { address, network: id, testnet, balanceUsd: toUsd(answer.balance) } };
}

async function showBalance(options: ReportOptions): Promise<void> {
  const settings = readWalletSettings("read");
  const { address, solanaAddress } = await provenAddresses(settings);
  const answers = await Promise.all(
    settings.networks.map((id) => balanceOn(settings, id, isSolana(id) ? solanaAddress : address)),
  );
  const problems = answers.filter((answer) => typeof answer === "string");
  const balances = answers.filter((answer) => typeof answer !== "string");
  if (balances.length === 0) throw new TripwireError("unavailable", problems.join("\n"));
  for (const problem of problems) warn(problem);
  const accounts = balances.map(({ account }) => account);
  const lines = balances.map(({ line }) => line);
  report(options, { ...accounts[0], accounts }, lines);
}

/** `tripwire wallet approve`. The amount is the owner's setting, so no command line can raise it. */
async function approve(options: ReportOptions & { network?: string; revoke?: boolean }): Promise<void> {
  const settings = readWalletSettings("read");
  const micros = options.revoke ? 0 : settings.permit2Micros;
  if (micros === undefined)
    throw new TripwireError("invalid_request", "Set X402_PERMIT2_USD to the most that Permit2 may move, such as 5.");
  const listed = settings.networks.flatMap((id) => findPayableNetwork(id) ?? []);
  const [network, another] = listed.filter(
    ({ id, v1Name }) => !options.network || [id, v1Name].includes(options.network),
  );
  if (!network || another) {
    const choices = listed.map(({ id }) => id).join(", ") || "it has none with USDC on an EVM chain";
    throw new TripwireError("invalid_request", `Name one network of X402_NETWORKS with --network: ${choices}.`);
  }
  const wallet = openWallet(settings);
  if (!wallet.endpoint(network.id))
    throw new TripwireError("invalid_request", `Add ${network.id}=<its JSON-RPC address> to X402_RPC_URLS.`);

  const { approvePermit2 } = await import("@/lib/adapters/x402/schemes/upto-evm/approve");
  const txHash = await approvePermit2(wallet, network, micros);
  report(
    options,
    { network: network.id, approvedUsd: toUsd(micros), txHash },
    `Permit2 may now move ${formatUsd(micros)} of USDC on ${network.name}, for payments that Tripwire signs (${txHash}).`,
  );
}

export function define(command: Command): void {
  reporting(command, "create", "Make a recovery phrase for EVM and Solana, and store it encrypted").action(
    (options: ReportOptions) => save(newPhrase, options),
  );
  reporting(command, "import", "Store a phrase or key, never from an argument: it is asked for, or piped in").action(
    (options: ReportOptions) => save(() => askHidden("Recovery phrase or private key"), options),
  );
  reporting(command, "add-solana", "Give a wallet that has only a key a Solana account, from a new phrase")
    .option("--import", "take the phrase from a hidden prompt or standard input")
    .action(addSolana);
  command
    .command("export")
    .description("Print the EVM private key")
    .option("--phrase", "print the recovery phrase instead")
    .action(exportKeys);
  reporting(command, "address", "Print the address to fund")
    .option("--solana", "print the Solana one")
    .action(showAddress);
  reporting(command, "approve", "Approve Permit2 for X402_PERMIT2_USD, which upto payments draw on. It costs gas")
    .option("--network <id>", "which of X402_NETWORKS, if there are several")
    .option("--revoke", "set the approval to zero")
    .action(approve);
  reporting(command, "balance", "Read the USDC balance on each network").action(showBalance);
}
