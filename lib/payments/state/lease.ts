import { SECOND } from "@/lib/core/time";
import type { Payment } from "./payment";

/** A worker that has not renewed its lease for this long is taken for dead. */
export const LEASE_MS = 10 * SECOND;

/** Goes on at once, in the hands of whoever commits this. */
export function held<Same extends Payment>(payment: Same, now: number): Same {
  return { ...payment, dueAt: now + LEASE_MS, waitsOn: null };
}

/** Lets go until `dueAt`, when any worker may take it up. */
export function restingUntil<Same extends Payment>(payment: Same, dueAt: number | null): Same {
  return { ...payment, dueAt, waitsOn: "time" };
}

/** Lets go until the halt is lifted. */
export function parked<Same extends Payment>(payment: Same): Same {
  return { ...payment, dueAt: null, waitsOn: "halt" };
}

/** Whether the worker that committed this state still holds the lease and must carry on. */
export function isHeld({ dueAt, waitsOn }: Payment): boolean {
  return dueAt !== null && waitsOn === null;
}
