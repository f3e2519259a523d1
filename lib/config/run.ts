import { isSecretSetting } from "./config";
import { type Environment, readEnvironment, type Variables } from "./environment";
import { CA_FILE_NAMES } from "./network";

/** Whoever holds one of these can pay, so its value is withheld under any other name too. */
const PAYS = /^(TRIPWIRE_(AGENT_KEYS?|OWNER_TOKEN|SECRET|WALLET_PASSPHRASE)|X402_.*(PRIVATE_KEY|PHRASE)|AWX_API_KEY)$/;
const SHORTEST_RECOGNISED_SECRET = 8;

/** Tripwire reads this too, but it is the usual name of a program's own key. */
const SHARED_NAME = "ANTHROPIC_API_KEY";

function payingSecrets(variables: Variables): string[] {
  return Object.entries(variables)
    .flatMap(([name, value = ""]) => {
      if (!PAYS.test(name)) return [];
      return name === "TRIPWIRE_AGENT_KEYS" ? value.split(",").map((entry) => entry.replace(/^[^:]*:/, "")) : value;
    })
    .map((value) => value.trim().replace(/^0x/, ""))
    .filter((value) => value.length >= SHORTEST_RECOGNISED_SECRET);
}

export interface RunWiring {
  proxyUrl: string;
  caFile: string;
  nodePreloadFile: string;
}

export interface ChildEnvironment {
  variables: Variables;
  /** The names that were left out. */
  withheld: string[];
}

/** This process's own variables without Tripwire's secrets, pointed at the run's proxy. Nothing comes from `.env`. */
export function childEnvironment(
  { cwd }: Environment,
  wiring: RunWiring,
  real: Variables = process.env,
): ChildEnvironment {
  const secrets = [readEnvironment(cwd, {}).variables, real].flatMap(payingSecrets);
  const isSecret = ([name, value = ""]: [string, string | undefined]): boolean =>
    (isSecretSetting(name) && name !== SHARED_NAME) || secrets.some((secret) => value.includes(secret));
  const kept = Object.fromEntries(Object.entries(real).filter((variable) => !isSecret(variable)));
  return {
    withheld: Object.keys(real).filter((name) => !(name in kept)),
    variables: {
      ...kept,
      ...Object.fromEntries(CA_FILE_NAMES.map((name) => [name, wiring.caFile])),
      HTTPS_PROXY: wiring.proxyUrl,
      https_proxy: wiring.proxyUrl,
      NODE_OPTIONS: `--require ${JSON.stringify(wiring.nodePreloadFile)} ${kept.NODE_OPTIONS ?? ""}`.trim(),
    },
  };
}
