import { notInArray } from "drizzle-orm";
import { bySeq, walk } from "@/lib/db/paging";
import { payments } from "@/lib/db/schema/payments";
import type { Work } from "./engine";
import { withOutcome } from "./lifecycle";
import { requirePayment } from "./state/rows";
import { savePayment } from "./state/save";

const PAGE = 500;
const error = "Tripwire was restored from a backup taken before this payment ended. It may have been paid since.";

/** Whatever a snapshot shows unfinished may have been paid after it, even one that was waiting for the owner. Returns how many. */
export async function doubtUnfinishedPayments(work: Work, actor: string): Promise<number> {
  const { sql } = work.tx;
  const where = notInArray(payments.phase, ["confirm", "collect", "done"]);
  const ids = sql.select({ seq: payments.seq, id: payments.id }).from(payments);
  let doubted = 0;
  for await (const page of walk(ids, { ...bySeq(payments), where, limit: PAGE })) {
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
