import { randomUUID } from "node:crypto";

/** Sorts by time, so new rows land together in an index, and ends in 64 bits that cannot be guessed. */
export function newId(prefix: string, now: number): string {
  const uuid = randomUUID();
  return `${prefix}_${Math.floor(now).toString(36).padStart(9, "0")}${uuid.slice(0, 8)}${uuid.slice(-8)}`;
}
