import { setImmediate as nextTurn } from "node:timers/promises";
import type { Sql } from "@/lib/db/sql";
import type { Policy } from "@/lib/ladder/policy";
import { compileRules, type Rules } from "@/lib/ladder/rules";
import { readHead } from "@/lib/ledger/ledger";
import { findVersion } from "@/lib/policy/history";
import type { CheckPrices } from "./impact";
import type { BacktestReport } from "./report";
import { Rerun } from "./rerun";
import { readEvents, type EventPage, firstEventSeq } from "./events";

export interface BacktestPlan {
  policy: Policy;
  prices: CheckPrices;
  /** Makes it a shadow: only payments after this ledger event are compared, and it keeps up with new ones. */
  followFromSeq?: number;
}

/** A pass over the ledger that can be stopped after any page and carried on. It only reads. */
export class Backtest {
  private readonly rerun: Rerun;
  private span: { start: number; position: number; end: number } | undefined;
  private versions = new Map<number, Rules>();
  private turn: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly db: Sql,
    private readonly plan: BacktestPlan,
  ) {
    const { policy, prices, followFromSeq = 0 } = plan;
    this.rerun = new Rerun({ rules: compileRules(policy, 0), prices, compareAfterSeq: followFromSeq });
  }

  /** Works for about this long, and at least one page. Callers take turns. */
  advance(forMs: number): Promise<BacktestReport> {
    const report = this.turn.then(() => this.work(performance.now() + forMs));
    this.turn = report.catch(() => undefined);
    return report;
  }

  private async work(deadline: number): Promise<BacktestReport> {
    const { seq: head } = await readHead(this.db);
    if (!this.span) {
      const start = await firstEventSeq(this.db);
      this.span = { start, position: start, end: head };
    }
    const { span } = this;
    if (this.plan.followFromSeq !== undefined) span.end = head;
    while (span.position < span.end) {
      const page = await readEvents(this.db, span.position, span.end);
      this.rerun.play(page, await this.rulesBehind(page));
      span.position = page.events.at(-1)?.seq ?? span.end;
      await nextTurn();
      if (performance.now() >= deadline) break;
    }
    return this.rerun.report(span.position >= span.end ? 1 : (span.position - span.start) / (span.end - span.start));
  }

  private async rulesBehind({ payments }: EventPage): Promise<Map<number, Rules>> {
    const needed = new Map<number, Rules>();
    for (const version of new Set([...payments.values()].map(({ payment }) => payment.policyVersion))) {
      const rules =
        this.versions.get(version) ??
        (await findVersion(this.db, version).then((row) => row && compileRules(row.policy, version)));
      if (rules) needed.set(version, rules);
    }
    return (this.versions = needed);
  }
}
