import { and, desc, gt, isNull, lt, not, sql } from "drizzle-orm";
import { z } from "zod";
import { isoTime } from "@/lib/core/time";
import { mandates } from "@/lib/db/schema/policy";
import type { Sql } from "@/lib/db/sql";
import { mandateLimit } from "@/lib/ladder/limits";
import { toUsd } from "@/lib/core/money/usd";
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
  const rows = await db
    .select()
    .from(mandates)
    .where(and(state && (state === "active" ? active : not(active)), cursor ? lt(mandates.id, cursor) : undefined))
    .orderBy(desc(mandates.id))
    .limit(PAGE_SIZE + 1);
  const page = await Promise.all(rows.slice(0, PAGE_SIZE).map((row) => describeMandate(db, row, now)));
  return { mandates: page, nextCursor: rows.length > PAGE_SIZE ? (page.at(-1)?.id ?? null) : null };
}
