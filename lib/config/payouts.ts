import type { Variables } from "./environment";
import { readSettings, text } from "./setting";

export const PAYOUT_SETTINGS = {
  AWX_CLIENT_ID: text,
  AWX_API_KEY: text,
};

export interface PayoutsConfig {
  /** Set, Tripwire is in live mode. */
  airwallex?: { clientId: string; apiKey: string };
}

export function readPayoutsConfig(variables: Variables, problems: string[]): PayoutsConfig {
  const { AWX_CLIENT_ID: clientId, AWX_API_KEY: apiKey } = readSettings(PAYOUT_SETTINGS, variables, problems);
  if (Boolean(clientId) !== Boolean(apiKey)) problems.push("AWX_CLIENT_ID and AWX_API_KEY must be set together.");
  return { airwallex: clientId && apiKey ? { clientId, apiKey } : undefined };
}
