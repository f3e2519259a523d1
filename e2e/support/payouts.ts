import { withFaults } from "@/e2e/fakes/airwallex/faults";
import { AirwallexApi } from "@/lib/adapters/airwallex/api";
import { airwallexBank } from "@/lib/adapters/airwallex/bank";
import { saveBeneficiary } from "@/lib/adapters/airwallex/simulator/directory";
import { SIMULATED_LOGIN } from "@/lib/adapters/airwallex/simulator/simulator";
import { moveAtBank } from "@/lib/demo/payouts/controls";
import { paySampleInvoice, registerSampleSupplier } from "@/lib/demo/payouts/invoices";
import { DEMO_PAYOUT_POLICY } from "@/lib/ladder/payout-policy";
import { assessIncident } from "@/lib/payouts/lifecycle";
import type { SimulatedStatus } from "@/lib/payouts/bank";
import { readCaseFile } from "@/lib/payouts/incidents/case-file";
import { readHistory } from "@/lib/payouts/views/history";
import { refusalIn } from "@/lib/payouts/decide/refusals";
import { requirePayouts } from "@/lib/runtime/payouts";
import { testRuntime, type TestRuntimeOptions } from "./runtime";
import type { Authority } from "@/lib/payouts/orders/approvals";
import { approvalOf } from "@/lib/payouts/orders/approvals";
import { type TransferTerms, nextTerms } from "@/lib/payouts/orders/transfers";

export const PAYEES = { USD: "paper.example", EUR: "werkzeug.example" };
export const NEW_ACCOUNT = {
  holder: "Müller Werkzeug GmbH",
  currency: "EUR",
  method: "SWIFT",
  accountNumber: "de89 3704 0044 0532 0130 00",
  swiftCode: "COBADEFFXXX",
  street: "Musterstrasse 1",
  city: "Berlin",
  country: "DE",
};
export const REASON = "Confirmed with the supplier by phone.";

/** What a promise was refused with. It throws if the action went through, or failed some other way. */
export async function refusalOf(action: Promise<unknown>) {
  const error = await action.then(
    () => new Error("It was not refused"),
    (thrown: unknown) => thrown,
  );
  const refusal = refusalIn(error);
  if (!refusal) throw error;
  return { code: refusal.refusal, why: refusal.reasons.join(" ") };
}

/** A runtime on the simulated bank, with a dollar supplier and a euro one, and faults between the client and the bank. */
export async function payoutWorld({ limits, ...options }: TestRuntimeOptions & { limits?: object } = {}) {
  const policy = {
    tier1MinUsd: 1e6,
    tier2MinUsd: 1e6,
    payouts: { ...DEMO_PAYOUT_POLICY, ...limits },
    ...options.policy,
  };
  const world = await testRuntime({ ...options, policy });
  const payouts = requirePayouts(world.runtime);
  const { account, transport } = payouts.simulator!;
  const faults = withFaults(transport);
  const waits = { each: async (_ms: number): Promise<unknown> => undefined };
  const api = new AirwallexApi({
    ...SIMULATED_LOGIN,
    transport: faults.transport,
    clock: world.clock,
    wait: (ms) => waits.each(ms),
  });
  payouts.bank = airwallexBank(api, { name: "Airwallex", mode: "mock" });
  for (const currency of ["USD", "EUR"] as const) {
    await registerSampleSupplier(
      payouts,
      { payee: PAYEES[currency], name: `${currency} Supplier`, currency },
      { nickname: currency },
    );
  }

  let invoices = 0;
  /** Pays an invoice up the ladder, and returns what any action on its incident takes. */
  async function open(amount = `${100 + invoices}.00`, currency: keyof typeof PAYEES = "USD") {
    const { incidentId } = await paySampleInvoice(payouts, {
      payee: PAYEES[currency],
      reference: `INV-${++invoices}`,
      amount,
    });
    await world.runtime.worker.settled();
    return { incidentId, actor: "agent:test" };
  }

  type Target = { incidentId: string };
  const decision = async ({ incidentId }: Target) => (await assessIncident(payouts, incidentId)).decision;
  const move = ({ incidentId }: Target, status: SimulatedStatus, failureType?: string) =>
    moveAtBank(payouts, incidentId, { status, failureType });

  async function failed(failureType = "CHANNEL_TIMEOUT", ...invoice: Parameters<typeof open>) {
    const incident = await open(...invoice);
    await move(incident, "FAILED", failureType);
    await decision(incident);
    return incident;
  }

  /** A failed €25 invoice whose wallet is €26.74 short of a replacement. */
  function shortOfEuros() {
    account.setBalance({ minor: 102_500, currency: "EUR" });
    return failed("CHANNEL_TIMEOUT", "25.00", "EUR");
  }

  /** Paid, and past its hold. */
  async function settled(incident: Target) {
    await move(incident, "PAID");
    await decision(incident);
    world.clock.advance(payouts.paidHoldMs);
  }

  return {
    ...world,
    ...faults,
    payouts,
    account,
    waits,
    open,
    move,
    failed,
    shortOfEuros,
    settled,
    decision,
    file: ({ incidentId }: Target) => readCaseFile(payouts, incidentId),
    history: async ({ incidentId }: Target) =>
      (await readHistory(payouts.db.read, incidentId, { limit: 500 })).items.reverse(),
    /** From the bank's own books. */
    transfers: () => account.books.list("transfer"),
    liveTransfers: () => account.books.list("transfer").filter(({ status }) => status !== "CANCELLED"),
    conversions: () => account.books.list("conversion"),
  };
}

export type PayoutWorld = Awaited<ReturnType<typeof payoutWorld>>;

/** An approval of a transfer that no Commander was asked about. */
export async function unreviewed(
  world: PayoutWorld,
  target: { incidentId: string },
  terms?: Partial<TransferTerms>,
  authority: Authority = "policy",
) {
  const file = await world.file(target);
  return approvalOf(file, authority, "test", { ...nextTerms(file, authority), ...terms });
}

/** A second beneficiary id for the same bank account, typed differently. */
export function twinOf(account: PayoutWorld["account"], beneficiaryId: string): string {
  const { transfer_methods, beneficiary } = account.books.get("beneficiary", beneficiaryId)!;
  const account_number = `00${beneficiary.bank_details!.account_number}`;
  const bank_details = { ...beneficiary.bank_details, account_name: "Sample Supplier LLC", account_number };
  return saveBeneficiary(account, { transfer_methods, beneficiary: { bank_details } }).id;
}
