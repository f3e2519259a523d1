import type { ReactNode } from "react";
import { TIER_LABELS } from "@/components/receipt/tier-labels";
import { Amount, Card, Meter, MockLabel, formatCount, formatPercent } from "@/components/ui";
import { formatUsd } from "@/lib/core/money/usd";
import { readLadder, type Rung } from "@/lib/reports/overview";
import type { Runtime } from "@/lib/runtime/runtime";
import { sumOf } from "@/lib/reports/sums";
import { spanOf } from "@/lib/core/time";

export async function Ladder({ runtime }: { runtime: Runtime }): Promise<ReactNode> {
  const { ports, live, db } = runtime;
  const [rungs, rules, { micros: paidMicros }] = await Promise.all([
    readLadder(db.read),
    runtime.rules.read(db.read),
    sumOf(db.read, "agent_day", spanOf("ever", 0)),
  ]);
  const triggers = [
    "Every payment",
    `From ${formatUsd(rules.tier1Micros)}, or a new payee`,
    `From ${formatUsd(rules.tier2Micros)}, or a serious flag`,
    "What the checks cannot pass",
  ];
  const isMock = [false, ports.checker?.mode === "mock", ports.panel?.mode === "mock", !live];
  const sum = (field: Exclude<keyof Rung, "tier">): number => rungs.reduce((total, rung) => total + rung[field], 0);
  const cost = sum("liveCostMicros");
  const verb = cost > sum("costMicros") ? "At live prices the checks would have cost" : "The checks have cost";
  const share = paidMicros > 0 ? `, ${formatPercent(cost / paidMicros)} of all that was paid` : "";
  return (
    <Card title="The ladder" description={`How many payments each rung decided. ${verb} ${formatUsd(cost)}${share}.`}>
      <ol className="grid grid-cols-2 gap-y-6 md:grid-cols-4">
        {rungs.map(({ tier, decided, costMicros, liveCostMicros }) => (
          <li key={tier} className="group min-w-0">
            <div className="flex items-center" aria-hidden>
              <span className="grid size-5 place-content-center rounded-full border border-wire text-xs font-medium">
                {tier}
              </span>
              <span className="h-px grow bg-wire/50 group-last:hidden" />
            </div>
            <div className="pr-5 group-last:pr-0 max-md:pr-4!">
              <p className="mt-2 font-medium">
                {TIER_LABELS[tier]} {isMock[tier] && <MockLabel mode="mock" />}
              </p>
              <p className="text-xs text-muted max-xl:min-h-8">{triggers[tier]}</p>
              <p className="mt-2 mb-1.5 flex flex-wrap items-baseline justify-between gap-x-2">
                <span className="text-xl font-semibold tabular-nums">{formatCount(decided)}</span>
                <span className="text-xs text-muted">
                  {liveCostMicros === 0 ? "No cost" : <Amount micros={liveCostMicros} />}
                  {liveCostMicros > costMicros && " if live"}
                </span>
              </p>
              <Meter label={`Share decided by: ${TIER_LABELS[tier]}`} value={decided} max={sum("decided")} />
            </div>
          </li>
        ))}
      </ol>
    </Card>
  );
}
