import { z } from "zod";
import { TripwireError } from "@/lib/core/errors";
import { optional, strictObject } from "@/lib/core/validation";
import { type Assessment } from "@/lib/payouts/decide/assessment";
import { assessIncident } from "@/lib/payouts/lifecycle";
import { type Sandbox, SIMULATED_STATUSES } from "@/lib/payouts/bank";
import { readCaseFile } from "@/lib/payouts/incidents/case-file";
import { openAttempt } from "@/lib/payouts/incidents/facts";
import { FAILURES } from "@/lib/payouts/decide/playbook";
import { deliverSimulatedEvents, type PayoutsRuntime } from "@/lib/runtime/payouts";

export const bankMoveSchema = strictObject({
  status: z.enum(SIMULATED_STATUSES),
  failureType: optional(z.enum(FAILURES.map(({ type }) => type))).describe("With FAILED, such as CHANNEL_TIMEOUT."),
});

export type BankMove = z.output<typeof bankMoveSchema>;

export function requireSandbox({ sandbox }: PayoutsRuntime): Sandbox {
  if (sandbox) return sandbox;
  throw new TripwireError(
    "forbidden",
    "This works only on the simulator or Airwallex's sandbox, where no real money moves.",
  );
}

/** Changes the bank's side only. Tripwire has yet to hear of it. */
export async function moveAtBank(
  payouts: PayoutsRuntime,
  incidentId: string,
  { status, failureType }: BankMove,
): Promise<void> {
  const sandbox = requireSandbox(payouts);
  const transferId = openAttempt(await readCaseFile(payouts, incidentId))?.transferId;
  if (!transferId) throw new TripwireError("wrong_state", "This incident has no transfer at the bank to move.");
  await sandbox.moveTransfer(transferId, status, failureType);
}

/** Moves the transfer, and lets Tripwire learn of it as it would in earnest: by webhook, or else by reading. */
export async function simulateBank(payouts: PayoutsRuntime, incidentId: string, move: BankMove): Promise<Assessment> {
  await moveAtBank(payouts, incidentId, move);
  await deliverSimulatedEvents(payouts);
  return assessIncident(payouts, incidentId);
}
