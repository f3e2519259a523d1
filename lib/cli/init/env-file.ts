import { randomBytes } from "node:crypto";
import type { Network } from "@/lib/adapters/x402/assets";
import { PUBLIC_ENDPOINTS } from "@/lib/adapters/x402/chains/endpoints";
import { answer, type Flags, QUESTIONS } from "./answers";
import { type Dialect, isLocal, USUALLY_AT } from "@/lib/config/models";
import { TripwireError } from "@/lib/core/errors";

interface EnvAnswers {
  /** Absent on the Kite rail. */
  x402?: { networks: Network[]; rpcUrl?: string };
  agents: string[];
  model?: { dialect: Dialect; baseUrl: string; name: string };
  publicUrl?: string;
}

async function askModel(flags: Flags, mayAsk: boolean): Promise<EnvAnswers["model"]> {
  const dialect = await answer(QUESTIONS.model, flags.model, mayAsk);
  if (dialect === "none" && (flags.modelUrl ?? flags.modelName) !== undefined) {
    const fix = "Say which kind it is, as in --model openai. Nothing was written.";
    throw new TripwireError("invalid_request", `--model-url and --model-name need --model. ${fix}`);
  }
  if (dialect === "none") return undefined;
  const baseUrl = await answer({ ...QUESTIONS.modelUrl, fallback: USUALLY_AT[dialect] }, flags.modelUrl, mayAsk);
  return { dialect, baseUrl, name: await answer(QUESTIONS.modelName, flags.modelName, mayAsk) };
}

export async function askEnv(flags: Flags, mayAsk: boolean): Promise<EnvAnswers> {
  const onKite = (await answer(QUESTIONS.rail, flags.rail, mayAsk)) === "kite";
  return {
    x402: onKite
      ? undefined
      : {
          networks: await answer(QUESTIONS.network, flags.network, mayAsk),
          rpcUrl: await answer(QUESTIONS.rpcUrl, flags.rpcUrl, mayAsk),
        },
    agents: await answer(QUESTIONS.agents, flags.agents, mayAsk),
    model: await askModel(flags, mayAsk),
    publicUrl: await answer(QUESTIONS.publicUrl, flags.publicUrl, mayAsk),
  };
}

const freshSecret = (): string => randomBytes(24).toString("hex");

/** A setting with no value is left as a comment, to fill in later. */
function setting(name: string, value?: string): string {
  if (value === undefined) return `# ${name}=`;
  return value.includes("#") ? `${name}="${value}"` : `${name}=${value}`;
}

function railLines({ x402 }: EnvAnswers): string[] {
  if (!x402) return ["TRIPWIRE_RAIL=kite", "KITE_MODE=kpass"];
  const { networks, rpcUrl } = x402;
  const endpoints = networks.flatMap(({ id }, index) => {
    const url = (index === 0 && rpcUrl) || PUBLIC_ENDPOINTS[id];
    return url ? [`${id}=${url}`] : [];
  });
  return [
    "TRIPWIRE_RAIL=x402",
    `# ${networks.map(({ name }) => name).join(", ")}: ${networks[0]?.testnet ? "test tokens" : "real money"}.`,
    setting("X402_NETWORKS", networks.map(({ id }) => id).join(",")),
    "# Where balances are read and payments confirmed. A public endpoint is slow under load.",
    setting("X402_RPC_URLS", endpoints.join(",") || undefined),
    "# Unlocks wallet.json. Without it, or an exported phrase, the wallet's money is lost.",
    setting("TRIPWIRE_WALLET_PASSPHRASE", freshSecret()),
  ];
}

/** The key is left for the owner to paste in, so that it is never on a command line or a screen. */
function modelLines({ model }: EnvAnswers): string[] {
  if (!model) return [];
  const price = isLocal(model.dialect) ? "0" : undefined;
  return [
    setting("SERV_DIALECT", model.dialect),
    setting("SERV_BASE_URL", model.baseUrl),
    setting("SERV_MODEL", model.name),
    "# Dollars for a million tokens. They count against the daily check budget.",
    setting("SERV_PRICE_IN", price),
    setting("SERV_PRICE_OUT", price),
    "# The model's key, if it needs one.",
  ];
}

export function envFileText(answers: EnvAnswers): string {
  const { agents, publicUrl } = answers;
  return [
    "# Tripwire's secrets. Keep this file from agents and out of version control.",
    "POLICY_FILE=policy.json",
    "",
    "# Signs you in to the dashboard.",
    setting("TRIPWIRE_OWNER_TOKEN", freshSecret()),
    "# Give each agent its own key, and nothing else from this file.",
    setting("TRIPWIRE_AGENT_KEYS", agents.map((agentId) => `${agentId}:${freshSecret()}`).join(",")),
    "",
    ...railLines(answers),
    "",
    "# The https address your phone uses, and how many proxies stand in front. Passkeys are tied to this name.",
    setting("PUBLIC_URL", publicUrl),
    setting("TRIPWIRE_TRUST_PROXY", publicUrl && "1"),
    "",
    "# A check that is not set up hands its payments to you.",
    ...modelLines(answers),
    ...["SERV_API_KEY", "REPPO_API_KEY", "NOTIFY_WEBHOOK_URL"].map((name) => setting(name)),
    "",
  ].join("\n");
}
