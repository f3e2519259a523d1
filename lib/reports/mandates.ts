import { gt, isNull, not, sql } from "drizzle-orm";
import { z } from "zod";
import { toUsd } from "@/lib/core/money/usd";
import { isoTime } from "@/lib/core/time";
import { readPage } from "@/lib/db/paging";
import { mandates } from "@/lib/db/schema/policy";
import type { Sql } from "@/lib/db/sql";
import { mandateLimit } from "@/lib/ladder/limits";
import { readTotal } from "@/lib/payments/limits/totals";
import type { MandateRow } from "@/lib/policy/mandates";

const PAGE_SIZE = 25;

export const mandateSchema = z.object({
  id: z.string(),
  agentId: z.string(),
  task: z.string(),
  state: z.enum(["active", "expired", "revoked"]),
  maxUsd: z.number(),
  spentUsd: z.number().describe("Paid, reserved or unconfirmed."),
  payees: z.array(z.string()).nullable(),
  createdAt: z.string(),
  expiresAt: z.string(),
});

export type MandateView = z.output<typeof mandateSchema>;

export async function describeMandate(db: Sql, row: MandateRow, now: number): Promise<MandateView> {
  const { id, agentId, task, payees, maxMicros, createdAt, expiresAt, revokedAt } = row;
  const state = revokedAt !== null ? "revoked" : now >= expiresAt ? "expired" : "active";
  const spent = await readTotal(db, mandateLimit(row).scope);
  const amounts = { maxUsd: toUsd(maxMicros), spentUsd: toUsd(spent.micros) };
  return { id, agentId, task, state, ...amounts, payees, createdAt: isoTime(createdAt), expiresAt: isoTime(expiresAt) };
}

/** Newest first: ids sort by time. */
export async function listMandates(
  db: Sql,
  now: number,
  { state, cursor }: { state?: "active" | "ended"; cursor?: string },
): Promise<{ mandates: MandateView[]; nextCursor: string | null }> {
  const active = sql`(${isNull(mandates.revokedAt)} and ${gt(mandates.expiresAt, now)})`;
  const { items, nextCursor } = await readPage(db.select().from(mandates), {
    by: mandates.id,
    cursorOf: ({ id }) => id,
    descending: true,
    where: state && (state === "active" ? active : not(active)),
    after: cursor || null,
    limit: PAGE_SIZE,
  });
  return { mandates: await Promise.all(items.map((row) => describeMandate(db, row, now))), nextCursor };
}
