import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Command } from "commander";
import { generatePrivateKey } from "viem/accounts";
import { hasWalletFile, saveWallet, walletPath } from "@/lib/adapters/x402/wallet";
import { type Flags, QUESTIONS } from "@/lib/cli/init/answers";
import { askEnv, envFileText } from "@/lib/cli/init/env-file";
import { askPolicy, policyFileText } from "@/lib/cli/init/policy-file";
import { print } from "@/lib/cli/output";
import { isInteractive } from "@/lib/cli/prompt";
import { readWalletSettings } from "@/lib/cli/wallet-settings";
import { TripwireError } from "@/lib/core/errors";
import { type Config, inspectConfig } from "@/lib/config/config";
import { readEnvironment } from "@/lib/config/environment";
import { runDoctor } from "./doctor";

interface InitOptions extends Flags {
  yes?: boolean;
  wallet: boolean;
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

async function createWallet({ rail, x402, dataDir }: Config): Promise<void> {
  if (rail !== "x402" || x402.privateKey || hasWalletFile(dataDir)) return;
  const address = await saveWallet(generatePrivateKey(), readWalletSettings("save"));
  print(`Wrote ${walletPath(dataDir)}, the wallet ${address}`);
}

function nextSteps({ rail, port, publicUrl, hasPublicUrl, environment: { variables } }: Config): string[] {
  const local = `http://localhost:${port}`;
  const phone = hasPublicUrl
    ? `Have a proxy or tunnel forward ${publicUrl} to port ${port}, such as: caddy reverse-proxy --from ${publicUrl} --to :${port}`
    : `To approve from a phone, get an https address (such as with: tailscale serve --bg ${port}), then set PUBLIC_URL and TRIPWIRE_TRUST_PROXY=1 in .env. Do it before you enrol a passkey.`;
  return [
    ...(rail === "x402" ? ["Keep a copy of the wallet's key (tripwire wallet export), then send it USDC."] : []),
    ...(variables.SERV_DIALECT && !variables.SERV_API_KEY
      ? ["If the model needs a key, put it in .env as SERV_API_KEY."]
      : []),
    ...(variables.SERV_DIALECT
      ? [
          "Give each agent a task for the model to judge by: agents.<name>.task in policy.json, or the Tripwire-Task header. Without one, you are asked instead.",
        ]
      : []),
    phone,
    `Run tripwire start, open ${hasPublicUrl ? publicUrl : local} and sign in with TRIPWIRE_OWNER_TOKEN from .env.`,
    "Give each agent its key from TRIPWIRE_AGENT_KEYS. The Agents page has set-up to paste.",
  ];
}

async function init(options: InitOptions): Promise<void> {
  const { cwd } = readEnvironment();
  const [envPath, policyPath] = [join(cwd, ".env"), join(cwd, "policy.json")];
  const mayAsk = isInteractive() && !options.yes;
  // Every answer is in before anything is written, so a bad flag or Ctrl-C leaves no half set-up.
  const envText = existsSync(envPath) ? undefined : envFileText(await askEnv(options, mayAsk));
  const policyText = existsSync(policyPath) ? undefined : policyFileText(await askPolicy(options, mayAsk));
  writeNew(envPath, envText);
  writeNew(policyPath, policyText);
  keepOutOfGit(join(cwd, ".gitignore"));

  const { config, problems } = inspectConfig();
  if (envText === undefined && !config.live) {
    const fix = "Move it away and run init again, or fill it in as docs/going-live.md shows.";
    throw new TripwireError("invalid_request", `${envPath} sets no rail, so Tripwire would start as the demo. ${fix}`);
  }
  if (options.wallet && problems.length === 0) await createWallet(config);
  const steps = nextSteps(config).map((step, index) => `  ${index + 1}. ${step}`);
  print(`\nNext:\n${steps.join("\n")}\n`);
  await runDoctor({});
}

export function define(command: Command): void {
  for (const question of Object.values(QUESTIONS)) {
    command.option(
      question.flag,
      "fallback" in question ? `${question.text} (default: ${question.fallback})` : question.text,
    );
  }
  command
    .option("--no-wallet", "Make no wallet, to import one instead")
    .option("-y, --yes", "Ask nothing: take the default for whatever no flag gives")
    .action(init);
}
