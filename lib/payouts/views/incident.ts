import type { Payouts } from "@/lib/payouts/context";
import { conversionBlockers, hardStops, emptyWallet } from "@/lib/payouts/decide/blockers";
import type { Evidence } from "@/lib/payouts/decide/evidence";
import { readMarket } from "@/lib/payouts/decide/market";
import { decide, type Decision } from "@/lib/payouts/decide/recommendation";
import { factsNow, readCaseFile } from "@/lib/payouts/incidents/case-file";
import { type CaseFile, evidenceOf } from "@/lib/payouts/incidents/facts";
import { ownerBlockers } from "@/lib/payouts/incidents/owner-actions";
import { type Certificate, readCertificate } from "@/lib/payouts/reconcile/certificate";
import { BOOKS_TIE, writeOffProspects } from "@/lib/payouts/reconcile/write-off";
import { type HistoryEntry, readHistory } from "./history";

const HISTORY_PAGE = 100;

export type OwnerAction = "replace" | "fund" | "release" | "cancel" | "withdraw" | "resume" | "write-off" | "certify";

type Rows = Pick<CaseFile, "incident" | "attempts" | "conversions" | "supplier" | "unreadMessages">;

/** For a person: it holds text that suppliers and agents wrote. */
export interface IncidentView extends Rows {
  evidence: Evidence;
  decision: Decision;
  /** What stands in the way of each of the owner's own actions. An empty list offers it. */
  ownerBlockers: Record<OwnerAction, string[]>;
  certificate?: Certificate;
  /** Newest first. */
  history: HistoryEntry[];
  historyCursor: number | null;
}

/** Writes nothing, so a page that refreshes on every ledger event cannot feed itself. `assessIncident` asks the bank. */
export async function readIncident(payouts: Payouts, id: string, historyBefore?: number): Promise<IncidentView> {
  const file = await readCaseFile(payouts, id);
  const facts = factsNow(payouts, file, await readMarket(payouts, file));
  const history = await readHistory(payouts.db.read, id, { limit: HISTORY_PAGE, before: historyBefore });
  const { incident, attempts, conversions, supplier, unreadMessages } = file;
  const rows: Rows = { incident, attempts, conversions, supplier, unreadMessages };
  const writeOff = await writeOffProspects(payouts, facts);
  return {
    ...rows,
    evidence: evidenceOf(incident),
    decision: decide(facts),
    ownerBlockers: {
      replace: [...hardStops(facts), ...emptyWallet(facts)],
      certify: writeOff.includes(BOOKS_TIE) ? [] : ["The incident is not an escalated one whose books tie."],
      fund: conversionBlockers(facts),
      "write-off": writeOff,
      ...ownerBlockers(file, facts.now),
    },
    certificate: await readCertificate(payouts, id),
    history: history.items,
    historyCursor: history.nextCursor,
  };
}
