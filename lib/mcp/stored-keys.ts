import { and, eq, lte } from "drizzle-orm";
import { unansweredCalls } from "@/lib/db/schema/mcp";
import { type NamedCall, nameOf } from "./cancellations";
import { KEPT_FOR_MS, type MintedKeys } from "./minted-keys";

/** The repeat of a call may reach another instance, or this one after a restart. */
export function storedKeys(call: NamedCall): MintedKeys {
  const [{ db }, awaitedBy] = [call.runtime, nameOf(call)];
  return {
    keep: (digest, fresh) =>
      db.write(async ({ sql, now }) => {
        await sql.delete(unansweredCalls).where(lte(unansweredCalls.expiresAt, now));
        const [kept] = await sql
          .insert(unansweredCalls)
          .values({ digest, requestKey: fresh, awaitedBy, expiresAt: now + KEPT_FOR_MS })
          .onConflictDoUpdate({ target: unansweredCalls.digest, set: { awaitedBy } })
          .returning();
        return kept?.requestKey ?? fresh;
      }),
    forget: (digest) =>
      db.write(async ({ sql }) => {
        await sql
          .delete(unansweredCalls)
          .where(and(eq(unansweredCalls.digest, digest), eq(unansweredCalls.awaitedBy, awaitedBy)));
      }),
  };
}

/** The answer to a cancelled call is never read, so its key must outlast it. */
export function keepKeyOfCancelled(call: NamedCall): Promise<void> {
  return call.runtime.db.write(async ({ sql }) => {
    await sql
      .update(unansweredCalls)
      .set({ awaitedBy: null })
      .where(eq(unansweredCalls.awaitedBy, nameOf(call)));
  });
}
