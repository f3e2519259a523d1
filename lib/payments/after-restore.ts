import { and, gt, notInArray } from "drizzle-orm";
import { payments } from "@/lib/db/schema/payments";
import { inPages } from "@/lib/db/sql";
import type { Work } from "./engine";
import { withOutcome } from "./lifecycle";
import { requirePayment } from "./state/rows";
import { savePayment } from "./state/save";

const PAGE = 500;
const error = "Tripwire was restored from a backup taken before this payment ended. It may have been paid since.";

/** Whatever a snapshot shows unfinished may have been paid after it, even one that was waiting for the owner. Returns how many. */
export async function doubtUnfinishedPayments(work: Work, actor: string): Promise<number> {
  const { sql } = work.tx;
  const pages = inPages<{ seq: number; id: string }>((last) =>
    sql
      .select({ seq: payments.seq, id: payments.id })
      .from(payments)
      .where(and(gt(payments.seq, last?.seq ?? 0), notInArray(payments.phase, ["confirm", "collect", "done"])))
      .orderBy(payments.seq)
      .limit(PAGE),
  );
  let doubted = 0;
  for await (const page of pages) {
    for (const { id } of page) {
      const before = await requirePayment(sql, id);
      const unknown = await withOutcome(work, before, {
        state: "unknown",
        stillRunning: true,
        errorCode: "restored",
        error,
      });
      await savePayment(work, before, unknown, { verb: "restored", actor });
    }
    doubted += page.length;
  }
  return doubted;
}
