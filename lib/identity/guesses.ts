import { isTripwireError, TripwireError } from "@/lib/core/errors";
import { MINUTE } from "@/lib/core/time";
import type { Tx } from "@/lib/db/sql";
import { sameSecret } from "@/lib/system/keys";
import { findPerson } from "./people";
import { OWNER, type Person, VIEWER } from "./principal";
import { digestOf, type Gate } from "./gate";
import { forgetLapsedWindows, hasAttemptLeft, type RateLimit, requireAttemptLeft, spendAttempt } from "./rate-limit";

const KEY_PREFIX = "sign-in:";
const WINDOW_MS = 10 * MINUTE;

/** Where a token was tried. Agents' routes are counted apart, so that their wrong keys never shut a person out. */
export interface Attempt {
  address: string;
  entrance: "agents" | "people";
}

function guessLimit({ address, entrance }: Attempt): RateLimit {
  const key = `${KEY_PREFIX}${entrance} ${address}`;
  return { key, limit: 10, windowMs: WINDOW_MS, what: "wrong tokens from this address" };
}

/** The same wrong token again teaches a guesser nothing, so a program that retries a mistyped key is counted once. */
async function countGuess(tx: Tx, rule: RateLimit, digest: string): Promise<void> {
  const sameToken = { key: `${rule.key} ${digest}`, limit: 1, windowMs: WINDOW_MS };
  if (!(await hasAttemptLeft(tx, sameToken))) return;
  await spendAttempt(tx, rule);
  await spendAttempt(tx, sameToken);
  await forgetLapsedWindows(tx, KEY_PREFIX);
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
export async function tryToken(gate: Gate, token: string, attempt: Attempt): Promise<Person | undefined> {
  if (!gate.config.ownerToken) return undefined;
  const rule = guessLimit(attempt);
  const holder = holderOf(gate, token);
  try {
    await gate.db.write(async (tx) => {
      await requireAttemptLeft(tx, tx.now, rule);
      if (!holder) await countGuess(tx, rule, digestOf(gate, token));
    });
  } catch (error) {
    // With the disk full, the owner must still be able to look and to halt.
    if (!holder || !isTripwireError(error) || error.code !== "unavailable") throw error;
    await requireAttemptLeft(gate.db.read, gate.clock.now(), rule);
  }
  if (!holder) return undefined;
  const person = await findPerson(gate.db.read, holder.id);
  if (person) return person;
  throw new TripwireError(
    "unauthorized",
    "The first owner was removed, so the owner token signs nobody in. Use a passkey.",
  );
}
