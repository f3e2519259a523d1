import { z } from "zod";
import type { Variables } from "./environment";
import { flag, oneOf, readSettings, text, webAddress, wholeNumber } from "./setting";

const ANTHROPIC_URL = "https://api.anthropic.com";

const SETTINGS = {
  TRIPWIRE_MODEL_PROVIDER: oneOf(["anthropic", "openai"]).default("anthropic"),
  TRIPWIRE_MODEL: text,
  ANTHROPIC_API_KEY: text,
  TRIPWIRE_MODEL_BASE_URL: webAddress.optional(),
  TRIPWIRE_MODEL_API_KEY: text,
  TRIPWIRE_MODEL_TOOL_FORMAT: oneOf(["native", "hermes"]).optional(),
  TRIPWIRE_MODEL_LABEL: z.string().max(40, "must be at most 40 characters").optional(),
  TRIPWIRE_AGENT_NAME: z
    .string()
    .regex(/^(agent:)?[\w.-]{1,64}$/, "must be letters, digits, dots and dashes, such as agent:claude")
    .optional(),
  TRIPWIRE_AGENT_AUTHORITY: oneOf(["operator", "triage"]).default("operator"),
  TRIPWIRE_AGENT_ON_EVENT: flag.optional(),
  TRIPWIRE_AGENT_MAX_STEPS: wholeNumber(1, 1000).default(100),
};

export interface ModelSettings {
  provider: "anthropic" | "openai";
  model: string;
  baseUrl: string;
  apiKey?: string;
  toolFormat: "native" | "hermes";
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

type Settings = ReturnType<typeof readSettings<typeof SETTINGS>>;

function readModel(settings: Settings, problems: string[]): ModelSettings | undefined {
  const { TRIPWIRE_MODEL_PROVIDER: provider, TRIPWIRE_MODEL: model } = settings;
  const isClaude = provider === "anthropic";
  const baseUrl = settings.TRIPWIRE_MODEL_BASE_URL ?? (isClaude ? ANTHROPIC_URL : undefined);
  const apiKey = isClaude ? settings.ANTHROPIC_API_KEY : settings.TRIPWIRE_MODEL_API_KEY;
  // ANTHROPIC_API_KEY is often in the shell for another program, so alone it turns nothing on.
  if (!model && isClaude) return undefined;
  if (!model) problems.push("TRIPWIRE_MODEL must name the model when TRIPWIRE_MODEL_PROVIDER is openai.");
  if (!baseUrl) problems.push("TRIPWIRE_MODEL_BASE_URL must be set when TRIPWIRE_MODEL_PROVIDER is openai.");
  if (isClaude && !apiKey) {
    problems.push("ANTHROPIC_API_KEY must be set with TRIPWIRE_MODEL, unless TRIPWIRE_MODEL_PROVIDER is openai.");
  }
  if (!model || !baseUrl) return undefined;

  const label = settings.TRIPWIRE_MODEL_LABEL ?? (isClaude ? "Claude" : model.slice(model.lastIndexOf("/") + 1));
  const name = settings.TRIPWIRE_AGENT_NAME?.replace(/^agent:/, "") ?? label.toLowerCase().replace(/[^\w.]+/g, "-");
  const toolFormat = settings.TRIPWIRE_MODEL_TOOL_FORMAT ?? (/hermes/i.test(model) ? "hermes" : "native");
  return { provider, model, baseUrl, apiKey, toolFormat, label, actor: `agent:${name}` };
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
