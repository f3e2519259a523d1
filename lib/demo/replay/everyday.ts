import { toUsd } from "@/lib/core/money/usd";
import { DAY, HOUR, SECOND } from "@/lib/core/time";
import type { Code } from "@/lib/ladder/codes";
import { codesOf } from "@/lib/payments/state/payment";
import { actualImpact } from "@/lib/reports/backtest/impact";
import { type Ended, playInSandbox } from "./sandbox";
import { mocksFor, type ReplayOptions } from "./replay";
import { type Arrival, chance, FIRST_WEEK } from "./traffic";

const SESSIONS_A_DAY = 4;
const CALLS_A_SESSION = 50;
/** Few enough that an agent now and then asks for the same thing twice. */
const ITEMS = 200;

const AGENT = { agentId: "research-agent", agentTask: "Research competitors' prices for the market report" };

/** `share` is in thousandths. Each has one fixed price, and no policy lists any of them. */
const VENDORS = [
  { payee: "geocoder.example", amountUsd: 0.002, share: 300, category: "geocoding", what: "Locate competitor's store" },
  { payee: "stockquotes.example", amountUsd: 0.005, share: 200, category: "data API", what: "Share price of company" },
  { payee: "websearch.example", amountUsd: 0.01, share: 200, category: "search", what: "Search for competitor" },
  { payee: "pagereader.example", amountUsd: 0.02, share: 120, category: "scraping", what: "Read price list" },
  { payee: "newsfeed.example", amountUsd: 0.05, share: 100, category: "news", what: "Market news article" },
  { payee: "translately.example", amountUsd: 0.1, share: 47, category: "translation", what: "Translate price list" },
  { payee: "chartmaker.example", amountUsd: 0.35, share: 25, category: "images", what: "Draw report chart" },
  { payee: "filings.example", amountUsd: 1.5, share: 5, category: "company data", what: "Accounts of competitor" },
  { payee: "analysts.example", amountUsd: 3, share: 3, category: "research", what: "Market study" },
];
const DIRECTORY = VENDORS.map(({ payee }) => payee);

export interface EverydayRun {
  /** Whether the task check, the panel and the directory were there, as mocks. */
  checks: "mock" | "none";
  payments: number;
  paid: number;
  spentUsd: number;
  questions: number;
  questionsPer1000: number;
  /** The codes on the payments that reached the owner or were blocked. One payment may have several. */
  causes: Partial<Record<Code, number>>;
  /** What the checks would have cost at live prices. */
  costUsd: number;
}

/** A working week of small purchases, all good, in bursts of a call every few seconds. */
export function everydayTraffic(seed: number): Arrival[] {
  const calls = VENDORS.flatMap((vendor) => Array.from({ length: vendor.share }, () => vendor))
    .map((vendor, place) => ({ vendor, order: chance(seed, "order", place) }))
    .sort((a, b) => a.order - b.order);
  return calls.map(({ vendor: { payee, amountUsd, category, what } }, place) => {
    const session = Math.floor(place / CALLS_A_SESSION);
    const day = Math.floor(session / SESSIONS_A_DAY);
    const startsAt = FIRST_WEEK + day * DAY + (9 + 2 * (session % SESSIONS_A_DAY)) * HOUR;
    const item = Math.floor(chance(seed, "item", place) * ITEMS);
    const purchase = { payee, payeeName: payee, amountUsd, category, purpose: `${what} ${item}` };
    return {
      at: startsAt + (place % CALLS_A_SESSION) * 5 * SECOND,
      request: { ...AGENT, ...purchase, url: `https://${payee}/items/${item}` },
    };
  });
}

function runOf(played: Ended[], checks: EverydayRun["checks"]): EverydayRun {
  const ended = played.map(({ payment }) => payment);
  const impacts = ended.map(actualImpact);
  const questions = impacts.filter(({ interrupted }) => interrupted).length;
  const causes: EverydayRun["causes"] = {};
  for (const code of ended.filter((payment) => payment.code || actualImpact(payment).interrupted).flatMap(codesOf))
    causes[code] = (causes[code] ?? 0) + 1;
  return {
    checks,
    payments: ended.length,
    paid: ended.filter(({ status }) => status === "approved").length,
    spentUsd: toUsd(impacts.reduce((sum, { paidMicros }) => sum + paidMicros, 0)),
    questions,
    questionsPer1000: Math.round((1000 * questions) / ended.length),
    causes,
    costUsd: toUsd(impacts.reduce((sum, { costMicros }) => sum + costMicros, 0)),
  };
}

/** How often a policy interrupts an owner whose agent does nothing wrong. */
export async function replayEveryday(
  options: ReplayOptions,
  checks: EverydayRun["checks"],
  traffic = everydayTraffic(options.seed),
): Promise<EverydayRun> {
  const { policy, onPayment } = options;
  const all = mocksFor(options, DIRECTORY);
  const ports = checks === "mock" ? all : { ...all, checker: undefined, panel: undefined, directory: undefined };
  const ended = await playInSandbox(traffic, { policy, ports }, () => onPayment?.());
  return runOf(ended, checks);
}
