import { z } from "zod";
import type { Micros } from "@/lib/core/money/usd";
import type { Variables } from "./environment";
import { DIALECTS, isLocal, maxTokens, type ModelEndpoint, reasoningEffort, USUALLY_AT } from "./models";
import { dollars, list, oneOf, price, readSettings, type SettingsOf, text, webAddress, wholeNumber } from "./setting";

/** What SERV lists for its default model. A hosted model with no price would escape the daily check budget. */
const USUAL_PRICES = { priceIn: 1, priceOut: 6 };
const FREE = { priceIn: 0, priceOut: 0 };

const PANEL_MEMBER = /^(?:([a-z.]+)=)?(.+?)@(https?:\/\/.+)$/;

const panelMembers = list.transform((entries, context) => {
  if (entries.length < 2) context.addIssue("needs two or more models");
  return entries.map((entry) => {
    const [, written = "openai", model = "", baseUrl = ""] = PANEL_MEMBER.exec(entry) ?? [];
    const dialect = DIALECTS.find((name) => name === written);
    if (dialect && URL.canParse(baseUrl))
      return { dialect, model, baseUrl, ...(isLocal(dialect) ? FREE : USUAL_PRICES) };
    context.addIssue("must look like model@https://host/v1,ollama=model@http://localhost:11434");
    return z.NEVER;
  });
});

/** By position, as the keys are. An empty place keeps the member's default. */
const panelPrices = z
  .string()
  .regex(/^(\d*\.?\d+\/\d*\.?\d+)?(\s*,\s*(\d*\.?\d+\/\d*\.?\d+)?)*$/, "must look like 3/15,0/0: dollars in and out")
  .transform((value) =>
    value.split(",").map((entry) => {
      const [priceIn = 0, priceOut] = entry.split("/").map(Number);
      return priceOut === undefined ? undefined : { priceIn, priceOut };
    }),
  );

const CHECK_SETTINGS = {
  SERV_API_KEY: text,
  SERV_BASE_URL: webAddress.optional(),
  SERV_DIALECT: oneOf(DIALECTS).default("serv"),
  SERV_MODEL: z.string().default("gpt-5.4-mini"),
  SERV_FEATURES: oneOf(["kronos", "multipath", "kronos-multipath"]).default("kronos-multipath"),
  SERV_REASONING_EFFORT: reasoningEffort,
  SERV_MAX_TOKENS: maxTokens,
  SERV_PRICE_IN: price.default(USUAL_PRICES.priceIn),
  SERV_PRICE_OUT: price.default(USUAL_PRICES.priceOut),
  SERV_TIMEOUT_MS: wholeNumber(100, 600_000).default(90_000),
  TRIPWIRE_SECOND_OPINION_USD: dollars.optional(),
  REPPO_API_KEY: text,
  REPPO_CREDIT_TOKEN: text,
  REPPO_BASE_URL: webAddress.default("https://eval.reppo.xyz"),
  REPPO_POLL_MS: wholeNumber(10, 60_000).default(3000),
  REPPO_DEADLINE_MS: wholeNumber(100, 3_600_000).default(180_000),
  TRIPWIRE_PANEL: panelMembers.optional(),
  TRIPWIRE_PANEL_KEYS: text,
  TRIPWIRE_PANEL_PRICES: panelPrices.optional(),
};

export interface ChecksConfig {
  serv?: ModelEndpoint;
  /** What that model may cost in a day for judging marked text. Without it, it is shown none. */
  secondOpinionMicros?: Micros;
  reppo?: { baseUrl: string; kind: "api_key" | "credit_token"; secret: string; pollMs: number; deadlineMs: number };
  /** Wins over Reppo when both are set. */
  privatePanel?: ModelEndpoint[];
}

type Settings = SettingsOf<typeof CHECK_SETTINGS>;

function servOf(settings: Settings, plain: boolean, problems: string[]): ChecksConfig["serv"] {
  const { SERV_DIALECT: dialect } = settings;
  const isServ = dialect === "serv";
  if (isServ && !settings.SERV_API_KEY) return undefined;
  const baseUrl = settings.SERV_BASE_URL ?? (isServ || dialect === "anthropic" ? USUALLY_AT[dialect] : "");
  if (!baseUrl) problems.push(`SERV_BASE_URL is needed for ${dialect}.`);
  return {
    dialect,
    baseUrl,
    apiKey: settings.SERV_API_KEY,
    model: settings.SERV_MODEL,
    features: plain ? "" : settings.SERV_FEATURES,
    reasoningEffort: settings.SERV_REASONING_EFFORT ?? (isServ ? "low" : undefined),
    maxTokens: settings.SERV_MAX_TOKENS,
    priceIn: settings.SERV_PRICE_IN,
    priceOut: settings.SERV_PRICE_OUT,
    timeoutMs: settings.SERV_TIMEOUT_MS,
  };
}

function reppoOf(settings: Settings): ChecksConfig["reppo"] {
  const secret = settings.REPPO_API_KEY ?? settings.REPPO_CREDIT_TOKEN;
  if (!secret) return undefined;
  return {
    baseUrl: settings.REPPO_BASE_URL,
    kind: settings.REPPO_API_KEY ? "api_key" : "credit_token",
    secret,
    pollMs: settings.REPPO_POLL_MS,
    deadlineMs: settings.REPPO_DEADLINE_MS,
  };
}

export function readChecksConfig(variables: Variables, problems: string[]): ChecksConfig {
  const settings = readSettings(CHECK_SETTINGS, variables, problems);
  // Keys go by position, and an empty place means none: one endpoint's key is never sent to another.
  const keys = settings.TRIPWIRE_PANEL_KEYS?.split(",") ?? [];
  const serv = servOf(settings, variables.SERV_FEATURES?.trim() === "", problems);
  const secondOpinionMicros = settings.TRIPWIRE_SECOND_OPINION_USD;
  if (secondOpinionMicros && !serv)
    problems.push("TRIPWIRE_SECOND_OPINION_USD needs a model. Set SERV_API_KEY or SERV_DIALECT.");
  return {
    serv,
    secondOpinionMicros,
    reppo: reppoOf(settings),
    privatePanel: settings.TRIPWIRE_PANEL?.map((member, at) => ({
      ...member,
      ...settings.TRIPWIRE_PANEL_PRICES?.[at],
      apiKey: keys[at]?.trim() || undefined,
    })),
  };
}
