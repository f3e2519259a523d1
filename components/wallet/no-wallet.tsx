import { Wallet } from "lucide-react";
import type { ReactNode } from "react";
import { Amount, Card, EmptyState, MockLabel, Mono, Page, plural, Stat, Stats } from "@/components/ui";
import type { Integration } from "@/lib/payments/ports";
import type { Runtime } from "@/lib/runtime/runtime";
import { sumOf } from "@/lib/reports/sums";
import { lastDays } from "@/lib/reports/overview";

function Reason({ rail, isLocked }: { rail?: Integration; isLocked: boolean }): ReactNode {
  if (isLocked) {
    return (
      <EmptyState icon={Wallet} title="The wallet is missing or locked">
        Run <Mono>tripwire doctor</Mono> to see why.
      </EmptyState>
    );
  }
  if (rail?.mode === "live") {
    return (
      <EmptyState icon={Wallet} title={`${rail.name} holds the money`}>
        Tripwire has no account of its own on this rail, so there is no balance for it to read.
      </EmptyState>
    );
  }
  return (
    <EmptyState icon={Wallet} title={rail ? "The demo has no wallet" : "No wallet is set up"}>
      {rail && "Its payments reach no chain, so there is no balance to show. "}
      <Mono>tripwire init</Mono> makes a wallet. This page then shows its balance and address, and matches every
      transfer to a receipt.
    </EmptyState>
  );
}

export async function NoWallet({ runtime, isLocked }: { runtime: Runtime; isLocked: boolean }): Promise<ReactNode> {
  const { rail } = runtime.ports;
  const paid = await sumOf(runtime.db.read, "agent_day", lastDays(30, runtime.clock.now()));
  return (
    <Page title="Wallet">
      <Card>
        <Reason rail={rail} isLocked={isLocked} />
      </Card>
      <Stats>
        <Stat
          label="Paid in 30 days, by the receipts"
          value={
            <>
              <Amount micros={paid.micros} /> <MockLabel mode={rail?.mode} />
            </>
          }
          hint={plural(paid.count, "payment")}
        />
      </Stats>
    </Page>
  );
}
