import type { Database } from "@/lib/db/database";
import { usd } from "@/lib/core/money/usd";
import type { Ports } from "@/lib/payments/engine";
import type { Preview } from "@/lib/policy/previews";
import type { ShadowDraft } from "@/lib/policy/shadow-draft";
import { Backtest, type BacktestPlan } from "./backtest";
import type { Pricing } from "./impact";
import type { BacktestReport } from "./report";

const SLICE_MS = 500;
const KEPT = 6;
const LIST_PRICES = { 1: usd("0.0008"), 2: usd("0.22") };

export interface Tester {
  db: Database;
  ports: Pick<Ports, "checker" | "panel">;
}

/** Only a cache: a process without an entry reads the ledger from the start and comes to the same report. */
const underWay = new WeakMap<Database, Map<string, Backtest>>();

export function pricingOf({ checker, panel }: Tester["ports"]): Pricing {
  const [first, second] = [checker, panel].map((port, index) =>
    port?.mode === "mock" ? LIST_PRICES[index === 0 ? 1 : 2] : port?.expectedCostMicros,
  );
  return { prices: { 1: first, 2: second }, charges: { 1: checker?.expectedCostMicros, 2: panel?.expectedCostMicros } };
}

function advance({ db, ports }: Tester, id: string, plan: Omit<BacktestPlan, keyof Pricing>): Promise<BacktestReport> {
  const others = [...(underWay.get(db) ?? [])].filter(([key]) => key !== id);
  const backtest = underWay.get(db)?.get(id) ?? new Backtest(db.read, { ...plan, ...pricingOf(ports) });
  underWay.set(db, new Map([...others.slice(1 - KEPT), [id, backtest]]));
  return backtest.advance(SLICE_MS);
}

/** One slice of a preview's backtest. No request runs long, and nothing runs once nobody is asking. */
export function backtestPreview(
  tester: Tester,
  { id, policy, baseVersion }: Pick<Preview, "id" | "policy" | "baseVersion">,
): Promise<BacktestReport> {
  return advance(tester, id, { policy, baseVersion });
}

/** A shadow is a backtest that starts from the real books of the moment it began, and follows the ledger. */
export function compareShadow(tester: Tester, { id, policy, afterSeq }: ShadowDraft): Promise<BacktestReport> {
  return advance(tester, id, { policy, followFromSeq: afterSeq });
}
