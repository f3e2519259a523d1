import type { Clock } from "@/lib/core/time";
import type { PayoutsConfig } from "@/lib/config/payouts";
import type { Bank, Sandbox } from "@/lib/payouts/bank";
import { systemClock } from "@/lib/system/clock";
import { AirwallexApi } from "./api";
import { airwallexBank } from "./bank";
import { airwallexSandbox } from "./sandbox";
import { httpTransport } from "./transport";

export interface Airwallex {
  api: AirwallexApi;
  bank: Bank;
  sandbox?: Sandbox;
}

/** The real Airwallex, over HTTP. Nothing is sent until the first call. */
export function connectAirwallex(
  account: NonNullable<PayoutsConfig["airwallex"]>,
  clock: Clock = systemClock,
): Airwallex {
  const api = new AirwallexApi({ ...account, transport: httpTransport(account.baseUrl), clock });
  const bank = airwallexBank(api, { name: account.sandbox ? "Airwallex sandbox" : "Airwallex", mode: "live" });
  return { api, bank, sandbox: account.sandbox ? airwallexSandbox(api, bank) : undefined };
}
