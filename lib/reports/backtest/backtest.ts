import { setImmediate as nextTurn } from "node:timers/promises";
import type { Sql } from "@/lib/db/sql";
import type { Policy } from "@/lib/ladder/policy";
import { compileRules, type Rules } from "@/lib/ladder/rules";
import { readHead } from "@/lib/ledger/ledger";
import { findVersion } from "@/lib/policy/versions";
import type { Pricing } from "./impact";
import type { BacktestReport } from "./report";
import { Comparison } from "./comparison";
import { readEvents, type EventPage, firstEventSeq } from "./events";

export interface BacktestPlan extends Pricing {
  policy: Policy;
  /** The version that the draft is compared with. Without one, it is compared with what really happened. */
  baseVersion?: number;
  /** Makes it a shadow: only payments after this ledger event are compared, and it keeps up with new ones. */
  followFromSeq?: number;
}

interface Span {
  start: number;
  position: number;
  end: number;
  comparison: Comparison;
}

/** A pass over the ledger that can be stopped after any page and carried on. It only reads. */
export class Backtest {
  private span: Span | undefined;
  private versions = new Map<number, Rules>();
  private turn: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly db: Sql,
    private readonly plan: BacktestPlan,
  ) {}

  /** Works for about this long, and at least one page. Callers take turns. */
  advance(forMs: number): Promise<BacktestReport> {
    const report = this.turn.then(() => this.work(performance.now() + forMs));
    this.turn = report.catch(() => undefined);
    return report;
  }

  private async work(deadline: number): Promise<BacktestReport> {
    const { seq: head } = await readHead(this.db);
    const span = (this.span ??= await this.begin(head));
    if (this.plan.followFromSeq !== undefined) span.end = head;
    while (span.position < span.end) {
      const page = await readEvents(this.db, span.position, span.end);
      span.comparison.play(page, await this.rulesBehind(page));
      span.position = page.events.at(-1)?.seq ?? span.end;
      await nextTurn();
      if (performance.now() >= deadline) break;
    }
    return span.comparison.report(
      span.position >= span.end ? 1 : (span.position - span.start) / (span.end - span.start),
    );
  }

  private async begin(end: number): Promise<Span> {
    const { policy, prices, charges, baseVersion, followFromSeq = 0 } = this.plan;
    const start = await firstEventSeq(this.db);
    const draft = { rules: compileRules(policy, 0), prices, charges, compareAfterSeq: followFromSeq };
    const inForce = baseVersion === undefined ? undefined : await this.rulesOf(baseVersion);
    return { start, position: start, end, comparison: new Comparison(draft, inForce) };
  }

  private async rulesOf(version: number): Promise<Rules | undefined> {
    const row = await findVersion(this.db, version);
    return row && compileRules(row.policy, version);
  }

  private async rulesBehind({ payments }: EventPage): Promise<Map<number, Rules>> {
    const needed = new Map<number, Rules>();
    for (const version of new Set([...payments.values()].map(({ payment }) => payment.policyVersion))) {
      const rules = this.versions.get(version) ?? (await this.rulesOf(version));
      if (rules) needed.set(version, rules);
    }
    return (this.versions = needed);
  }
}
