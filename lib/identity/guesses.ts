import { isTripwireError } from "@/lib/core/errors";
import { MINUTE } from "@/lib/core/time";
import { sameSecret } from "@/lib/system/keys";
import { OWNER, type Person, VIEWER } from "./principal";
import type { Gate } from "./gate";
import { forgetLapsedWindows, type RateLimit, requireAttemptLeft, spendAttempt } from "./rate-limit";

const KEY_PREFIX = "sign-in:";

function guessLimit(address: string): RateLimit {
  return { key: KEY_PREFIX + address, limit: 10, windowMs: 10 * MINUTE, what: "wrong tokens from this address" };
}

function holderOf({ config }: Gate, token: string): Person | undefined {
  if (config.ownerToken && sameSecret(token, config.ownerToken)) return OWNER;
  if (config.viewerToken && sameSecret(token, config.viewerToken)) return VIEWER;
  return undefined;
}

/**
 * Whose token this is. A wrong one is counted. Past the limit the right one is refused too, or the limit would only
 * change the wording of a miss. The right one also waits its turn in the write queue, so that it cannot overtake the
 * wrong ones sent alongside it.
 */
export async function tryToken(gate: Gate, token: string, address: string): Promise<Person | undefined> {
  if (!gate.config.ownerToken) return undefined;
  const rule = guessLimit(address);
  const holder = holderOf(gate, token);
  try {
    await gate.db.write(async (tx) => {
      if (holder) return requireAttemptLeft(tx, tx.now, rule);
      await spendAttempt(tx, rule);
      await forgetLapsedWindows(tx, KEY_PREFIX);
    });
  } catch (error) {
    // With the disk full, the owner must still be able to look and to halt.
    if (!holder || !isTripwireError(error) || error.code !== "unavailable") throw error;
    await requireAttemptLeft(gate.db.read, gate.clock.now(), rule);
  }
  return holder;
}
