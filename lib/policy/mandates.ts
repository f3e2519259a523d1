import { eq } from "drizzle-orm";
import { z } from "zod";
import { TripwireError } from "@/lib/core/errors";
import { isoTime } from "@/lib/core/time";
import { faultsIn, optional, strictObject } from "@/lib/core/validation";
import { mandates, sealedMandates } from "@/lib/db/schema/policy";
import { agentIdSchema, intentRequestSchema } from "@/lib/ladder/intent";
import { saveSealed } from "@/lib/ledger/seals";
import type { Store } from "@/lib/ledger/store";
import { positiveUsdSchema } from "@/lib/core/money/schema";
import { toUsd, usd } from "@/lib/core/money/usd";
import { type BareHosts, parsePayee } from "@/lib/screening/payee";
import { newId } from "@/lib/system/ids";

export type MandateRow = typeof mandates.$inferSelect;
export type MandateTerms = Pick<MandateRow, "agentId" | "task" | "maxMicros" | "payees" | "expiresAt">;

const LATEST_TIME = Date.UTC(9999, 0);

export const mandateRequestSchema = strictObject({
  agentId: agentIdSchema.describe("The one agent that may pay under it."),
  task: intentRequestSchema.shape.agentTask.describe("In your own words. Purchases are judged against this."),
  maxUsd: positiveUsdSchema.describe("The most that its payments may come to."),
  expiresAt: z
    .union(
      [z.iso.datetime({ offset: true }), z.int().max(LATEST_TIME)],
      'must be a time with its zone, such as "2027-03-01T17:00:00Z"',
    )
    .describe("An ISO time with its zone, or milliseconds since the epoch."),
  payees: optional(z.array(z.string().max(2000)).min(1, "must name a payee; leave it out to allow any").max(100)),
});

const invalid = faultsIn("The mandate");

export function mandateTerms(
  request: z.output<typeof mandateRequestSchema>,
  bareHosts: BareHosts,
  now: number,
): MandateTerms {
  const expiresAt = typeof request.expiresAt === "number" ? request.expiresAt : Date.parse(request.expiresAt);
  if (expiresAt <= now) throw invalid("expiresAt", `must be after the present time, ${isoTime(now)}`);
  const payees = request.payees?.map((text, index) => {
    const parsed = parsePayee(text, bareHosts);
    if ("problem" in parsed)
      throw invalid(`payees[${index}]`, `${JSON.stringify(text.slice(0, 200))} ${parsed.problem}`);
    return parsed.payee.id;
  });
  const { agentId, task, maxUsd } = request;
  return { agentId, task, maxMicros: usd(maxUsd), expiresAt, payees: payees ? [...new Set(payees)] : null };
}

export function issueMandate(store: Store, terms: MandateTerms, actor = "owner"): Promise<MandateRow> {
  return store.db.write(async (tx) => {
    const row: MandateRow = { ...terms, id: newId("md", tx.now), createdAt: tx.now, revokedAt: null };
    const data = { agentId: row.agentId, maxUsd: toUsd(row.maxMicros), expiresAt: isoTime(row.expiresAt) };
    await saveSealed(store, tx, sealedMandates, row, { type: "mandate.issued", actor, data });
    return row;
  });
}

/** Also stops payments under it that have not started paying. Revoking twice is harmless. */
export function revokeMandate(store: Store, id: string, actor = "owner"): Promise<MandateRow> {
  return store.db.write(async (tx) => {
    const found = await tx.sql.select().from(mandates).where(eq(mandates.id, id)).get();
    if (!found) throw new TripwireError("not_found", "There is no mandate with that id.");
    if (found.revokedAt !== null) return found;
    const row = { ...found, revokedAt: tx.now };
    await saveSealed(store, tx, sealedMandates, row, {
      type: "mandate.revoked",
      actor,
      data: { agentId: row.agentId },
    });
    return row;
  });
}
