import { type Airwallex, connectAirwallex } from "@/lib/adapters/airwallex/connect";
import { readConfigFor } from "@/lib/cli/settings";
import { TripwireError } from "@/lib/core/errors";
import type { Config } from "@/lib/config/config";
import type { Sandbox } from "@/lib/payouts/bank";

export const readAccountSettings = (): Config => readConfigFor(/^(AWX_|TRIPWIRE_(WEBHOOK|BENEFICIARY))/);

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
