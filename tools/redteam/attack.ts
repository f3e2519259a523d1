import { expect, test } from "vitest";
import { isTripwireError } from "@/lib/core/errors";
import { STOPPED_BY } from "./title";

/** Returns what got through, counted from the rail's books, the bank's, or the data. */
type Play = (hostile: boolean) => Promise<number | boolean>;

/**
 * Plays one scene twice, each time on a new database. Played honestly it must get through, or the attack would hold
 * for the wrong reason. With the hostile move in it, nothing may.
 */
export function attack(name: string, stoppedBy: string, play: Play) {
  test(name + STOPPED_BY + stoppedBy, async () => {
    expect(Number(await play(false)), "What the honest run got through").toBeGreaterThan(0);
    expect(Number(await play(true)), "What the attack got through").toBe(0);
  });
}

/** Whether it was refused is for the books to say. A crash is no refusal, and fails the attack. */
export async function tried(action: Promise<unknown>) {
  await action.catch((error: unknown) => {
    if (!isTripwireError(error)) throw error;
  });
}
