import { eq } from "drizzle-orm";
import { isTripwireError, TripwireError } from "@/lib/core/errors";
import { incidents } from "@/lib/db/schema/payouts";
import type { Store } from "@/lib/ledger/store";
import { ACTION_LABELS, type Action } from "./recommendation";
import { addToTotal, note } from "@/lib/payouts/incidents/records";

/** Which guard said no. */
export type RefusalCode = "not_allowed" | "stale" | "reason_required" | "ledger_broken" | "not_closable";

export interface Refusal {
  refusal: RefusalCode;
  /** Written by code alone, so an agent may read them. */
  reasons: string[];
}

export function refusal(code: RefusalCode, reasons: string[]): TripwireError {
  const status = code === "stale" ? "stale" : code === "reason_required" ? "invalid_request" : "wrong_state";
  return new TripwireError(status, `Refused. ${reasons.join(" ")}`, { fields: { refusal: code, reasons } });
}

export function refuseIfAny(reasons: string[], code: RefusalCode = "not_allowed"): void {
  if (reasons.length > 0) throw refusal(code, reasons);
}

/** The refusal inside an error, for a caller that reports it as a result. */
export function refusalIn(error: unknown): Refusal | undefined {
  const fields = isTripwireError(error) ? error.extras.fields : undefined;
  return fields && "refusal" in fields ? (fields as unknown as Refusal) : undefined;
}

/** Who asks for something, and of which incident. */
export interface IncidentRequest {
  incidentId: string;
  /** "owner", or `agent:<id>`. */
  actor: string;
}

/** A refusal undoes its own transaction, so it is written to the history here, afterwards. */
export async function recordingRefusal<Result>(
  store: Store,
  { incidentId, actor, action }: IncidentRequest & { action: Action },
  attempt: () => Promise<Result>,
): Promise<Result> {
  try {
    return await attempt();
  } catch (error) {
    const refused = refusalIn(error);
    if (!refused) throw error;
    await store.db.write(async (tx) => {
      const text = `Refused: ${ACTION_LABELS[action].toLowerCase()}. ${refused.reasons.join(" ")}`;
      const incidentEvent = { type: "incident.refused", actor, text, data: { action, ...refused } };
      await note(tx, store, incidentId, incidentEvent);
      await addToTotal(tx, "refused");
      if (action === "replace")
        await tx.sql.update(incidents).set({ heldBack: true }).where(eq(incidents.id, incidentId));
    });
    throw error;
  }
}
