import { join } from "node:path";
import { AirwallexApi } from "@/lib/adapters/airwallex/api";
import { airwallexBank } from "@/lib/adapters/airwallex/bank";
import { connectAirwallex } from "@/lib/adapters/airwallex/connect";
import { airwallexSandbox } from "@/lib/adapters/airwallex/sandbox";
import { AirwallexSimulator, SIMULATED_LOGIN } from "@/lib/adapters/airwallex/simulator/simulator";
import { type Delivery, verifyDelivery } from "@/lib/adapters/airwallex/webhook";
import type { Config } from "@/lib/config/config";
import { TripwireError } from "@/lib/core/errors";
import { MINUTE } from "@/lib/core/time";
import type { PaymentEngine } from "@/lib/payments/engine";
import type { Payouts } from "@/lib/payouts/context";
import { invoiceRail } from "@/lib/payouts/invoices/rail";
import { type EventOutcome, takeBankEvent } from "@/lib/payouts/orders/bank-events";
import { deriveKey } from "@/lib/system/keys";
import type { OpenStore } from "./store";

export interface PayoutsRuntime extends Payouts {
  /** Present outside live mode. */
  simulator?: AirwallexSimulator;
  webhookSecret?: string;
}

function simulatedBankFile({ database, dataDir }: Config): string {
  return database.kind === "file"
    ? `${database.path}.bank`
    : join(/* turbopackIgnore: true */ dataDir, "simulated.bank");
}

function pickBank({
  config,
  clock,
  secret,
}: OpenStore): Pick<PayoutsRuntime, "bank" | "sandbox" | "simulator" | "webhookSecret"> | undefined {
  const { airwallex, webhook } = config.payouts;
  if (airwallex) {
    const { bank, sandbox } = connectAirwallex(airwallex, clock);
    return { bank, sandbox, webhookSecret: webhook.secret };
  }
  if (config.live) return undefined;
  const simulator = new AirwallexSimulator(simulatedBankFile(config), clock);
  const api = new AirwallexApi({ ...SIMULATED_LOGIN, transport: simulator.transport, clock });
  const bank = airwallexBank(api, { name: "Airwallex", mode: "mock" });
  const webhookSecret = webhook.secret ?? deriveKey(secret, "simulated webhooks").toString("hex");
  return { bank, sandbox: airwallexSandbox(api, bank), simulator, webhookSecret };
}

/** Picks the bank, and gives the firewall the rail that pays invoices through it. */
export function connectPayouts(engine: PaymentEngine & OpenStore): PayoutsRuntime | undefined {
  const picked = pickBank(engine);
  if (!picked) return undefined;
  const { db, ledger, clock, log, config, secret } = engine;
  const payouts: PayoutsRuntime = {
    db,
    ledger,
    clock,
    log,
    engine,
    ...picked,
    certificateKey: deriveKey(secret, "payout certificates"),
    paidHoldMs: config.payouts.paidHoldMs,
    pollMs: config.payouts.sweepMs || MINUTE,
    reactionListeners: new Set(),
  };
  engine.ports.invoiceRail ??= invoiceRail(payouts);
  return payouts;
}

export function requirePayouts({ payouts }: { payouts?: PayoutsRuntime }): PayoutsRuntime {
  if (payouts) return payouts;
  throw new TripwireError("unavailable", "Payouts are not set up. Set AWX_CLIENT_ID and AWX_API_KEY, and restart.");
}

export async function receiveDelivery(payouts: PayoutsRuntime, delivery: Delivery): Promise<EventOutcome> {
  if (!payouts.webhookSecret) {
    throw new TripwireError("not_found", "Webhooks are not set up. Run `tripwire payouts webhook register`.");
  }
  return takeBankEvent(payouts, verifyDelivery(payouts.webhookSecret, delivery, payouts.clock.now()));
}

/** The simulator's webhooks are signed and checked like real ones. */
export async function deliverSimulatedEvents(payouts: PayoutsRuntime): Promise<void> {
  const deliveries = payouts.simulator?.takeDeliveries(payouts.webhookSecret ?? "") ?? [];
  for (const delivery of deliveries) await receiveDelivery(payouts, delivery);
}
