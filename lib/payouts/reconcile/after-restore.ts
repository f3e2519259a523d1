import { eq, inArray } from "drizzle-orm";
import { attempts, conversions, incidents } from "@/lib/db/schema/payouts";
import type { Tx } from "@/lib/db/sql";
import type { Store } from "@/lib/ledger/store";
import type { Attempt } from "@/lib/payouts/incidents/facts";
import { changeAttempt, changeConversion, eventFor, handToOwner, sweepBy } from "@/lib/payouts/incidents/records";

const REASON =
  "Tripwire was restored from a backup. A transfer made since is not recorded here: check the bank before you approve another.";

type SendRecord = Pick<Attempt, "openSends" | "firstSentAt" | "lastSentAt">;

function asUnanswered(request: SendRecord & { createdAt: number }, now: number): SendRecord {
  return { openSends: request.openSends + 1, firstSentAt: request.firstSentAt ?? request.createdAt, lastSentAt: now };
}

/**
 * A replacement made after the snapshot has a request id that the snapshot never knew, so no look-up would find it.
 * Every unfinished invoice therefore goes to a person. Returns how many.
 */
export async function doubtOpenInvoices(tx: Tx, store: Store, actor: string): Promise<number> {
  const text = "Restored from a backup: this request may have reached the bank since.";
  for (const attempt of await tx.sql.select().from(attempts).where(eq(attempts.state, "intent"))) {
    await changeAttempt(tx, store, attempt.id, asUnanswered(attempt, tx.now), {
      type: "transfer.unconfirmed",
      actor,
      text,
    });
  }
  for (const conversion of await tx.sql.select().from(conversions).where(eq(conversions.state, "intent"))) {
    await changeConversion(tx, store, conversion.id, asUnanswered(conversion, tx.now), {
      type: "conversion.unconfirmed",
      actor,
      text,
    });
  }
  const unfinished = await tx.sql
    .select()
    .from(incidents)
    .where(inArray(incidents.state, ["open", "escalated"]));
  for (const incident of unfinished) {
    if (incident.state === "open") await handToOwner(tx, store, incident, REASON, actor);
    else await store.ledger.note(tx, eventFor(incident.id, { type: "incident.restored", actor, text: REASON }));
    await sweepBy(tx, incident.id, tx.now);
  }
  return unfinished.length;
}
