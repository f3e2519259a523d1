import type { ReactNode } from "react";
import { useCodeLabels } from "@/components/policy/code-labels";
import { TIER_LABELS } from "@/components/receipt/tier-labels";
import {
  Amount,
  Badge,
  Disclosure,
  Stat,
  Stats,
  TextLink,
  Time,
  formatCount,
  plural,
  type Tone,
} from "@/components/ui";
import { formatUsd, usd } from "@/lib/core/money/usd";
import { type BacktestReport, type Decision, type Difference, type Shift, SHIFTS } from "@/lib/reports/backtest/report";

const SHOWN_AT_ONCE = 5;
const LOOK: Record<Shift, { label: string; tone: Tone }> = {
  blocked: { label: "Now blocked", tone: "bad" },
  freed: { label: "Freed", tone: "warn" },
  higher: { label: "Sent higher", tone: "accent" },
  lower: { label: "Checked less", tone: "warn" },
};

const dollars = (amount: number): string => formatUsd(usd(amount));
const rungOf = ({ outcome, plannedTier }: Decision): string =>
  outcome === "block" ? "Blocked" : TIER_LABELS[plannedTier];

function DifferenceRow({ difference }: { difference: Difference }): ReactNode {
  const { id, createdAt, agentId, payee, amountUsd, shift, was, now, unrecorded, stoppedAs } = difference;
  const labelOf = useCodeLabels();
  return (
    <li className="space-y-0.5 py-2">
      <p className="flex flex-wrap items-center gap-x-2 gap-y-1">
        <Badge {...LOOK[shift]} />
        <TextLink href={`/r/${id}`} className="link min-w-0">
          <Amount usd={amountUsd} /> to <bdi>{payee}</bdi>
        </TextLink>
        <span className="min-w-0 note">
          <bdi>{agentId}</bdi> · <Time at={createdAt} />
        </span>
      </p>
      <p className="note">
        {rungOf(was)} → {rungOf(now)}. {now.reasons.join(" ")}
      </p>
      {unrecorded.length > 0 && (
        <p className="note">
          No verdict recorded from: {unrecorded.map((tier) => TIER_LABELS[tier].toLowerCase()).join(", ")}.
        </p>
      )}
      {stoppedAs && (
        <p className="text-small font-medium text-bad">
          It was really stopped ({labelOf(stoppedAs).toLowerCase()}), and would now be paid.
        </p>
      )}
    </li>
  );
}

function Differences({ differences }: { differences: Difference[] }): ReactNode {
  return (
    <ul aria-label="Payments that would go differently" className="divide-y">
      {differences.map((difference) => (
        <DifferenceRow key={difference.id} difference={difference} />
      ))}
    </ul>
  );
}

export function BacktestResult({ report }: { report: BacktestReport }): ReactNode {
  const { payments, shifts, unrecorded, inForce, draft, differences } = report;
  const moved = SHIFTS.reduce((sum, shift) => sum + shifts[shift], 0);
  // The check budget and the waiting limit act after the rules, so they show only in the totals.
  const onlyTotalsMove = moved === 0 && JSON.stringify(draft) !== JSON.stringify(inForce);
  const more = differences.slice(SHOWN_AT_ONCE);
  return (
    <div className="space-y-3">
      <p>
        {moved === 0 ? "None" : formatCount(moved)} of {plural(payments, "payment")} would go differently
        {onlyTotalsMove && " under the rules, but later checks and limits change the totals"}
        {moved > 0 &&
          `: ${SHIFTS.filter((shift) => shifts[shift] > 0)
            .map((shift) => `${formatCount(shifts[shift])} ${LOOK[shift].label.toLowerCase()}`)
            .join(", ")}`}
        .
      </p>
      <Stats>
        <Stat label="Spent" value={dollars(draft.spentUsd)} hint={`In force: ${dollars(inForce.spentUsd)}`} />
        <Stat
          label="Cost of checks"
          value={dollars(draft.checkCostUsd)}
          hint={`In force: ${dollars(inForce.checkCostUsd)}, at live prices`}
        />
        <Stat
          label="Interruptions"
          value={formatCount(draft.interruptions)}
          hint={`In force: ${formatCount(inForce.interruptions)}`}
        />
      </Stats>
      {unrecorded > 0 && (
        <p className="note">
          {plural(unrecorded, "payment")} would reach a rung that never gave a verdict. No check was run: each is
          counted as passing, at that check’s usual price.
        </p>
      )}
      {moved > 0 && <Differences differences={differences.slice(0, SHOWN_AT_ONCE)} />}
      {more.length > 0 && (
        <Disclosure
          summary={moved > differences.length ? `${more.length} more, the newest of each kind` : `${more.length} more`}
        >
          <Differences differences={more} />
        </Disclosure>
      )}
    </div>
  );
}
