import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Command } from "commander";
import { RPC_CHECK } from "@/lib/adapters/x402/health";
import { hasWalletFile, saveWallet, walletPath } from "@/lib/adapters/x402/wallet/wallet";
import { keysText, newPhrase, parseKeys } from "@/lib/adapters/x402/wallet/wallet-keys";
import { type Flags, QUESTIONS } from "@/lib/cli/init/answers";
import { askEnv, envFileText } from "@/lib/cli/init/env-file";
import { askPolicy, policyFileText } from "@/lib/cli/init/policy-file";
import { print, reportChecks } from "@/lib/cli/output";
import { askHidden, isInteractive } from "@/lib/cli/prompt";
import { readWalletSettings } from "@/lib/cli/settings";
import { TripwireError } from "@/lib/core/errors";
import { type Config, inspectConfig } from "@/lib/config/config";
import { readEnvironment } from "@/lib/config/environment";
import { checkHealth } from "@/lib/ops/doctor/health";

interface InitOptions extends Flags {
  yes?: boolean;
  wallet: boolean;
  importWallet?: boolean;
}

const SECRET_PATHS = [".env", "data/", ".kite-passport/"];

function writeNew(path: string, text: string | undefined): void {
  if (text === undefined) return print(`Kept ${path} as it is. To have a new one written, move it away first.`);
  writeFileSync(path, text, { flag: "wx", mode: 0o600, flush: true });
  print(`Wrote ${path}`);
}

/** An existing one is the owner's, and is only remarked on. */
function keepOutOfGit(path: string): void {
  if (!existsSync(path)) return writeNew(path, `${SECRET_PATHS.join("\n")}\n`);
  const ignored = readFileSync(path, "utf8").match(/[^\s/]+/g) ?? [];
  const missing = SECRET_PATHS.filter((secret) => !ignored.some((name) => name === secret.replace("/", "")));
  if (missing.length > 0) print(`Add ${missing.join(", ")} to ${path}: they hold secrets.`);
}

async function createWallet({ rail, x402, dataDir }: Config, imported: string | undefined): Promise<void> {
  if (rail !== "x402" || x402.privateKey || x402.phrase || hasWalletFile(dataDir)) {
    if (imported) print("The wallet was not imported: this set-up has one already, or does not use one.");
    return;
  }
  const { evm, solana } = await saveWallet(imported ?? newPhrase(), readWalletSettings("save"));
  print(`Wrote ${walletPath(dataDir)}, the wallet ${evm}${solana ? `, which is ${solana} on Solana` : ""}`);
}

/** As `doctor` does, but no chain is asked: setting up needs no network, and tells no public endpoint of the wallet. */
async function checkSetUp(): Promise<void> {
  const { config, problems } = inspectConfig();
  const checks = await checkHealth({ ...config, x402: { ...config.x402, rpcUrls: {}, rpcUrl: undefined } }, problems);
  const offline = checks.filter(({ name }) => name !== RPC_CHECK);
  reportChecks({}, offline);
}

function nextSteps({ rail, port, publicUrl, hasPublicUrl, environment: { variables } }: Config): string[] {
  const local = `http://localhost:${port}`;
  const hasModel = Boolean(variables.SERV_DIALECT);
  const phone = hasPublicUrl
    ? `Have a proxy or tunnel forward ${publicUrl} to port ${port}, such as: caddy reverse-proxy --from ${publicUrl} --to :${port}`
    : `To approve from a phone, get an https address (such as with: tailscale serve --bg ${port}), then set PUBLIC_URL and TRIPWIRE_TRUST_PROXY=1 in .env. Do it before you enrol a passkey.`;
  return [
    rail === "x402" &&
      "Keep a copy of the wallet's phrase (tripwire wallet export --phrase), then send it USDC. tripwire doctor checks the endpoints and the balance.",
    hasModel && !variables.SERV_API_KEY && "If the model needs a key, put it in .env as SERV_API_KEY.",
    hasModel &&
      "Give each agent a task for the model to judge by: agents.<name>.task in policy.json, or the Tripwire-Task header. Without one, you are asked instead.",
    phone,
    `Run tripwire start, open ${hasPublicUrl ? publicUrl : local} and sign in with TRIPWIRE_OWNER_TOKEN from .env.`,
    "Give each agent its key from TRIPWIRE_AGENT_KEYS. The Agents page has set-up to paste.",
  ].filter((step) => step !== false);
}

async function init(options: InitOptions): Promise<void> {
  const { cwd } = readEnvironment();
  const [envPath, policyPath] = [join(cwd, ".env"), join(cwd, "policy.json")];
  const mayAsk = isInteractive() && !options.yes;
  // Every answer is in before anything is written, so a bad flag or Ctrl-C leaves no half set-up.
  const envText = existsSync(envPath) ? undefined : envFileText(await askEnv(options, mayAsk));
  const policyText = existsSync(policyPath) ? undefined : policyFileText(await askPolicy(options, mayAsk));
  const imported = options.importWallet && keysText(parseKeys(await askHidden("Recovery phrase or private key")));
  writeNew(envPath, envText);
  writeNew(policyPath, policyText);
  keepOutOfGit(join(cwd, ".gitignore"));

  const { config, problems } = inspectConfig();
  if (envText === undefined && !config.live) {
    const fix = "Move it away and run init again, or fill it in as .env.example shows.";
    throw new TripwireError("invalid_request", `${envPath} sets no rail, so Tripwire would start as the demo. ${fix}`);
  }
  if (options.wallet && problems.length === 0) await createWallet(config, imported || undefined);
  const steps = nextSteps(config).map((step, index) => `  ${index + 1}. ${step}`);
  print(`\nNext:\n${steps.join("\n")}\n`);
  await checkSetUp();
}

export function define(command: Command): void {
  for (const question of Object.values(QUESTIONS)) {
    command.option(
      question.flag,
      "fallback" in question ? `${question.text} (default: ${question.fallback})` : question.text,
    );
  }
  command
    .option("--import-wallet", "Take a recovery phrase or a key from a hidden prompt or standard input")
    .option("--no-wallet", "Make no wallet")
    .option("-y, --yes", "Ask nothing: take the default for whatever no flag gives")
    .action(init);
}
