import { z } from "zod";
import type { Variables } from "./environment";
import { maxTokens, type ModelEndpoint, reasoningEffort, USUALLY_AT } from "./models";
import { flag, oneOf, readSettings, type SettingsOf, text, webAddress, wholeNumber } from "./setting";

const SETTINGS = {
  TRIPWIRE_MODEL_PROVIDER: oneOf(["anthropic", "openai", "ollama", "llama.cpp", "openrouter"]).default("anthropic"),
  TRIPWIRE_MODEL: text,
  ANTHROPIC_API_KEY: text,
  TRIPWIRE_MODEL_BASE_URL: webAddress.optional(),
  TRIPWIRE_MODEL_API_KEY: text,
  TRIPWIRE_MODEL_TOOL_FORMAT: oneOf(["native", "hermes"]).optional(),
  TRIPWIRE_MODEL_REASONING_EFFORT: reasoningEffort,
  TRIPWIRE_MODEL_MAX_TOKENS: maxTokens,
  // Node's fetch waits five minutes for a reply to begin, and no longer.
  TRIPWIRE_MODEL_TIMEOUT_MS: wholeNumber(100, 300_000).default(240_000),
  TRIPWIRE_MODEL_LABEL: z.string().max(40, "must be at most 40 characters").optional(),
  TRIPWIRE_AGENT_NAME: z
    .string()
    .regex(/^(agent:)?[\w.-]{1,64}$/, "must be letters, digits, dots and dashes, such as agent:claude")
    .optional(),
  TRIPWIRE_AGENT_AUTHORITY: oneOf(["operator", "triage"]).default("operator"),
  TRIPWIRE_AGENT_ON_EVENT: flag.optional(),
  TRIPWIRE_AGENT_MAX_STEPS: wholeNumber(1, 1000).default(100),
};

export interface ModelSettings extends ModelEndpoint {
  label: string;
  /** The ledger's name for the agent that this model drives. */
  actor: string;
}

export interface PayoutAgentConfig {
  /** Behind the built-in agent and the reader of supplier messages. */
  model?: ModelSettings;
  authority: "operator" | "triage";
  wakesOnEvent: boolean;
  /** Tool calls in one run. */
  maxSteps: number;
}

function readModel(settings: SettingsOf<typeof SETTINGS>, problems: string[]): ModelSettings | undefined {
  const { TRIPWIRE_MODEL_PROVIDER: provider, TRIPWIRE_MODEL: model } = settings;
  const isClaude = provider === "anthropic";
  const baseUrl = settings.TRIPWIRE_MODEL_BASE_URL ?? (isClaude ? USUALLY_AT.anthropic : undefined);
  const apiKey = isClaude ? settings.ANTHROPIC_API_KEY : settings.TRIPWIRE_MODEL_API_KEY;
  // ANTHROPIC_API_KEY is often in the shell for another program, so alone it turns nothing on.
  if (!model && isClaude) return undefined;
  if (!model) problems.push(`TRIPWIRE_MODEL must name the model when TRIPWIRE_MODEL_PROVIDER is ${provider}.`);
  if (!baseUrl) problems.push(`TRIPWIRE_MODEL_BASE_URL must be set when TRIPWIRE_MODEL_PROVIDER is ${provider}.`);
  if (isClaude && !apiKey) {
    problems.push("ANTHROPIC_API_KEY must be set with TRIPWIRE_MODEL, unless TRIPWIRE_MODEL_PROVIDER is openai.");
  }
  if (!model || !baseUrl) return undefined;

  const label = settings.TRIPWIRE_MODEL_LABEL ?? (isClaude ? "Claude" : model.slice(model.lastIndexOf("/") + 1));
  const name = settings.TRIPWIRE_AGENT_NAME?.replace(/^agent:/, "") ?? label.toLowerCase().replace(/[^\w.]+/g, "-");
  return {
    dialect: provider,
    model,
    baseUrl,
    // A Chat Completions address with a path is complete: not every host has `/v1` at the end of it.
    apiRoot: isClaude || new URL(baseUrl).pathname === "/" ? undefined : baseUrl,
    apiKey,
    toolFormat: settings.TRIPWIRE_MODEL_TOOL_FORMAT ?? (/hermes/i.test(model) ? "hermes" : "native"),
    reasoningEffort: settings.TRIPWIRE_MODEL_REASONING_EFFORT,
    maxTokens: settings.TRIPWIRE_MODEL_MAX_TOKENS,
    timeoutMs: settings.TRIPWIRE_MODEL_TIMEOUT_MS,
    label,
    actor: `agent:${name}`,
  };
}

export function readPayoutAgentConfig(
  variables: Variables,
  { live, publicDemo }: { live: boolean; publicDemo: boolean },
  problems: string[],
): PayoutAgentConfig {
  const settings = readSettings(SETTINGS, variables, problems);
  // A stranger at a public demo must not be able to spend a key.
  const model = publicDemo ? undefined : readModel(settings, problems);
  if (live && settings.TRIPWIRE_AGENT_ON_EVENT && !settings.TRIPWIRE_MODEL) {
    problems.push("TRIPWIRE_AGENT_ON_EVENT needs TRIPWIRE_MODEL in live mode, where the scripted agent does not run.");
  }
  return {
    model,
    authority: settings.TRIPWIRE_AGENT_AUTHORITY,
    wakesOnEvent: !publicDemo && (settings.TRIPWIRE_AGENT_ON_EVENT ?? !live),
    maxSteps: settings.TRIPWIRE_AGENT_MAX_STEPS,
  };
}
