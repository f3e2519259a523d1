import type { Variables } from "./environment";
import { readSettings, refuseIfAny, type SettingsOf, text, webAddress } from "./setting";

/** Read by commands, not by the server. */
export const COMMAND_SETTINGS = {
  TRIPWIRE_URL: webAddress.default("http://127.0.0.1:8787"),
  TRIPWIRE_AGENT_KEY: text,
  TRIPWIRE_PASSPHRASE: text,
  TRIPWIRE_LESSONS: text,
};

export function readCommandSettings(variables: Variables, problems: string[]): SettingsOf<typeof COMMAND_SETTINGS> {
  return readSettings(COMMAND_SETTINGS, variables, problems);
}

/** For a command that runs in an agent's own project, where other faults in `.env` are not ours to report. */
export function readAgentSettings(variables: Variables): { url: string; agentKey?: string } {
  const problems: string[] = [];
  const { TRIPWIRE_URL: url, TRIPWIRE_AGENT_KEY: agentKey } = readCommandSettings(variables, problems);
  refuseIfAny(problems);
  return { url, agentKey };
}
