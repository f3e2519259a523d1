import { and, eq, lte } from "drizzle-orm";
import { unansweredCalls } from "@/lib/db/schema/mcp";
import { KEPT_FOR_MS, type MintedKeys } from "./minted-keys";
import type { ToolContext } from "./tool";

type Call = Pick<ToolContext, "runtime" | "caller" | "callId">;

const nameOf = ({ caller, callId }: Call): string => `${caller.id} ${callId}`;

/** The repeat of a call may reach another instance, or this one after a restart. */
export function storedKeys(call: Call): MintedKeys {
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

/** A client may cancel in a request of its own and leave the call's stream open. It will not read that answer. */
export function keepKeyOfCancelled(call: Call): Promise<void> {
  return call.runtime.db.write(async ({ sql }) => {
    await sql
      .update(unansweredCalls)
      .set({ awaitedBy: null })
      .where(eq(unansweredCalls.awaitedBy, nameOf(call)));
  });
}
