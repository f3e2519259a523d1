import { type Airwallex, connectAirwallex } from "@/lib/adapters/airwallex/connect";
import { TripwireError } from "@/lib/core/errors";
import { type Config, inspectConfig } from "@/lib/config/config";
import type { Sandbox } from "@/lib/payouts/bank";

const CONCERNS_PAYOUTS = /^(AWX_|TRIPWIRE_(WEBHOOK|BENEFICIARY))/;

/** The bank can be set up before the server is, so only faults in its own settings stop these commands. */
export function readAccountSettings(): Config {
  const { config, problems } = inspectConfig();
  const faults = [...config.environment.problems, ...problems.filter((problem) => CONCERNS_PAYOUTS.test(problem))];
  if (faults.length > 0) throw new TripwireError("invalid_request", faults.join("\n"));
  return config;
}

export function connectAccount({ payouts: { airwallex } }: Config): Airwallex {
  if (airwallex) return connectAirwallex(airwallex);
  throw new TripwireError(
    "invalid_request",
    "This needs an Airwallex account. Set AWX_CLIENT_ID and AWX_API_KEY in .env.",
  );
}

export function connectSandbox(config: Config): Sandbox {
  const { sandbox } = connectAccount(config);
  if (sandbox) return sandbox;
  throw new TripwireError(
    "forbidden",
    "This runs only on Airwallex's sandbox. Unset AWX_BASE_URL and use sandbox keys.",
  );
}

export const SAMPLE_NICKNAMES = { USD: "tripwire-us-supplier", EUR: "tripwire-eu-supplier" };
