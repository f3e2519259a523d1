import Engine from "libsql";
import type { Payment } from "@/lib/payments/state/payment";

export type Seen = Pick<
  Payment,
  | "id"
  | "createdAt"
  | "agentId"
  | "kind"
  | "payee"
  | "amountMicros"
  | "countedMicros"
  | "status"
  | "code"
  | "phase"
  | "plannedTier"
  | "details"
> & {
  /** Its place in the order of arrival, such as "#3". */ name: string;
  reference: string | null;
  url: string | null;
};

export interface Change {
  event: string;
  before?: Seen;
  after?: Seen;
}

const NEWS = `
  SELECT e.seq, e.type, p.details, json_object(
    'id', p.id, 'createdAt', p.created_at, 'agentId', p.agent_id, 'kind', p.kind, 'payee', p.payee,
    'amountMicros', p.amount_micros, 'countedMicros', p.counted_micros, 'status', p.status, 'code', p.code,
    'phase', p.phase, 'plannedTier', p.planned_tier, 'reference', p.intent ->> '$.invoice.reference',
    'url', p.intent ->> '$.url')
  FROM ledger_events e LEFT JOIN payments p ON e.subject LIKE 'payments:%' AND p.id = substr(e.subject, 10)
  WHERE e.seq > ? ORDER BY e.seq`;

const COMMITTED_REQUEST = `
  SELECT 1 FROM payout_attempts WHERE request_id = :id UNION ALL SELECT 1 FROM payout_conversions WHERE request_id = :id`;

/** Follows what has been committed, over a connection of its own. It reads only the rows that new events name. */
export class Watcher {
  readonly payments = new Map<string, Seen>();
  private readonly engine: Engine.Database;
  private readonly news: Engine.Statement;
  private readonly unfinished: Engine.Statement;
  private readonly committed: Engine.Statement;
  private seq = 0;

  constructor(path: string) {
    this.engine = new Engine(path);
    this.news = this.engine.prepare(NEWS).raw(true);
    this.committed = this.engine.prepare(COMMITTED_REQUEST);
    this.unfinished = this.engine
      .prepare("SELECT id FROM incidents WHERE state IN ('open', 'escalated') ORDER BY seq")
      .raw(true);
  }

  *changes(): Generator<Change> {
    for (const [seq, event, details, columns] of this.news.all([this.seq]) as [
      number,
      string,
      string | null,
      string,
    ][]) {
      this.seq = seq;
      if (details === null) {
        yield { event };
        continue;
      }
      const row = JSON.parse(columns) as Seen;
      const before = this.payments.get(row.id);
      const after = {
        ...row,
        name: before?.name ?? `#${this.payments.size + 1}`,
        details: JSON.parse(details) as Seen["details"],
      };
      this.payments.set(row.id, after);
      yield { event, before, after };
    }
  }

  where(wanted: (payment: Seen) => boolean): Seen[] {
    return [...this.payments.values()].filter(wanted);
  }

  openIncidents(): string[] {
    return (this.unfinished.all([]) as [string][]).flat();
  }

  hasBankRequest(id: string): boolean {
    return this.committed.all({ id }).length > 0;
  }

  close(): void {
    this.engine.close();
  }
}
