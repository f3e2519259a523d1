import { and, eq, lte } from "drizzle-orm";
import { unansweredCalls } from "@/lib/db/schema/mcp";
import type { Store } from "@/lib/ledger/store";
import { KEPT_FOR_MS, type MintedKeys } from "./minted-keys";

/** The repeat of a call may reach another instance, or this one after a restart. */
export function storedKeys({ db }: Store): MintedKeys {
  return {
    keep: (digest, fresh) =>
      db.write(async ({ sql, now }) => {
        await sql.delete(unansweredCalls).where(lte(unansweredCalls.expiresAt, now));
        const kept = await sql.select().from(unansweredCalls).where(eq(unansweredCalls.digest, digest)).get();
        if (!kept)
          await sql.insert(unansweredCalls).values({ digest, requestKey: fresh, expiresAt: now + KEPT_FOR_MS });
        return kept?.requestKey ?? fresh;
      }),
    forget: (digest, key) =>
      db.write(async ({ sql }) => {
        await sql
          .delete(unansweredCalls)
          .where(and(eq(unansweredCalls.digest, digest), eq(unansweredCalls.requestKey, key)));
      }),
  };
}
