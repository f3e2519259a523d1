import { eq } from "drizzle-orm";
import { TripwireError } from "@/lib/core/errors";
import { ledgerEvents } from "@/lib/db/schema/ledger";
import type { Sql } from "@/lib/db/sql";
import type { Head } from "./chain";

/** A head as one word, to be kept where this machine cannot reach it. The hash is keyed, so it is its own signature. */
export function formatHead({ seq, hash }: Head): string {
  return `${seq}:${hash}`;
}

export async function holdsHead(db: Sql, published: string): Promise<boolean> {
  const [, seq, hash] = /^(\d{1,15}):([0-9a-f]{64})$/.exec(published.trim().toLowerCase()) ?? [];
  if (!hash)
    throw new TripwireError(
      "invalid_request",
      "A head is an event's number, a colon and 64 hexadecimal digits. Copy it again.",
    );
  const event = await db
    .select({ hash: ledgerEvents.hash })
    .from(ledgerEvents)
    .where(eq(ledgerEvents.seq, Number(seq)))
    .get();
  return event?.hash === hash;
}
