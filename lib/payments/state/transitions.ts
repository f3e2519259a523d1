import { type Code, effectOf, freesRequestKey } from "@/lib/ladder/codes";
import { LEASE_MS, type Payment } from "./payment";
import type { Step } from "@/lib/payments/receipts/schema";
import { withStep } from "./steps";

/** Goes on at once, in the hands of whoever commits this. */
export function continuing(payment: Payment, phase: Payment["phase"], now: number): Payment {
  return { ...payment, phase, dueAt: now + LEASE_MS, waitsOn: null };
}

/** Lets go until `dueAt`, when any worker may take it up. */
export function restingUntil(payment: Payment, dueAt: number | null): Payment {
  return { ...payment, dueAt, waitsOn: "time" };
}

/** Lets go until the halt is lifted. */
export function parked(payment: Payment): Payment {
  return { ...payment, dueAt: null, waitsOn: "halt" };
}

export function finished(payment: Payment): Payment {
  return { ...payment, phase: "done", dueAt: null, waitsOn: null };
}

/** Whether the worker that committed this state still holds the lease and must carry on. */
export function isHeld({ dueAt, waitsOn }: Payment): boolean {
  return dueAt !== null && waitsOn === null;
}

/** Ends a payment unpaid and frees its reserve. */
export function blocked(payment: Payment, code: Code, now: number): Payment {
  return {
    ...finished(payment),
    status: "blocked",
    code,
    countedMicros: 0,
    requestKey: freesRequestKey(code) ? null : payment.requestKey,
    invoiceKey: null,
    decidedTier: payment.decidedTier ?? payment.details.steps.at(-1)?.tier ?? 0,
    decidedAt: payment.decidedAt ?? now,
    details: { ...payment.details, asking: undefined, check: undefined },
  };
}

/** Ends a payment with a step that blocks it. */
export function blockedBy(payment: Payment, step: Step, now: number): Payment {
  const code = step.codes.find((candidate) => effectOf(candidate) === "block");
  if (!code) throw new Error(`The step "${step.name}" blocks without a code`);
  return blocked({ ...withStep(payment, step), decidedTier: step.tier }, code, now);
}
