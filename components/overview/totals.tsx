import { Amount, Meter, Stat, Stats, TextLink, Time, formatPercent, plural } from "@/components/ui";
import { pressureLine } from "@/lib/ladder/flags";
import type { Total } from "@/lib/ladder/limits";
import type { Allowance } from "@/lib/reports/allowance";
import { readWallet } from "@/lib/reports/wallet";
import { getRuntime } from "@/lib/runtime/current";
import type { ReactNode } from "react";

function AllowanceStat({ allowance }: { allowance: Allowance }): ReactNode {
  const { maxMicros, spentMicros, reservedMicros, resetsAt } = allowance;
  const line = pressureLine(maxMicros);
  return (
    <Stat
      label="Allowance left"
      micros={Math.max(0, maxMicros - spentMicros)}
      hint={
        <>
          <div className="my-1.5">
            <Meter
              label="Allowance used"
              value={spentMicros}
              tentative={reservedMicros}
              max={maxMicros}
              mark={line / (maxMicros || 1)}
              tone={spentMicros > line ? "warn" : undefined}
            />
          </div>
          <Amount micros={spentMicros} /> of <Amount micros={maxMicros} /> used
          {reservedMicros > 0 && (
            <>
              , <Amount micros={reservedMicros} /> of it not final
            </>
          )}
          {resetsAt && (
            <>
              . Resets <Time at={resetsAt} />
            </>
          )}
        </>
      }
    />
  );
}

async function BalanceStat(): Promise<ReactNode> {
  const { accounts, balanceMicros } = await readWallet(await getRuntime());
  if (accounts.length === 0) return null;
  const held = accounts.every(({ testnet }) => testnet) ? "Test tokens" : "On the chain";
  return (
    <Stat
      label="Wallet balance"
      micros={balanceMicros}
      hint={
        <TextLink href="/wallet">
          {accounts.some(({ isLow }) => isLow) ? "Running low" : balanceMicros === null ? "See why" : held}
        </TextLink>
      }
    />
  );
}

interface TotalsProps {
  allowance: Allowance;
  days: number;
  paid: Total;
  stopped: Total;
  checks: Total;
}

export function Totals({ allowance, days, paid, stopped, checks }: TotalsProps): ReactNode {
  const period = `in ${days} days`;
  return (
    <Stats>
      <AllowanceStat allowance={allowance} />
      <BalanceStat />
      <Stat label="Paid" micros={paid.micros} hint={`${plural(paid.count, "payment")} ${period}`} />
      <Stat label="Stopped" micros={stopped.micros} hint={`${plural(stopped.count, "payment")} ${period}`} />
      <Stat
        label="Cost of checks"
        micros={checks.micros}
        hint={
          paid.micros > 0 && checks.micros > 0
            ? `${formatPercent(checks.micros / paid.micros)} of what was paid`
            : `Charged ${period}`
        }
      />
    </Stats>
  );
}
