import type { Metadata } from "next";
import { Amount, Card, Page, Pager, plural, Stat, Stats, TextLink } from "@/components/ui";
import { Balances, Funding } from "@/components/wallet/accounts";
import { NoWallet } from "@/components/wallet/no-wallet";
import { TransfersTable, UnexplainedList } from "@/components/wallet/transfers-table";
import { guardedPage } from "@/lib/http/pages/guard";
import { listTransfers, readDailyOutflow, readWallet } from "@/lib/reports/wallet";

export const metadata: Metadata = { title: "Wallet" };

const SHOWN = { transfers: 50, unexplained: 20 };
const YEAR = 365;

function runwayOf(balanceMicros: number | null, dailyMicros: number): string {
  if (balanceMicros === null || dailyMicros === 0) return "Unknown";
  const days = Math.floor(balanceMicros / dailyMicros);
  return days > YEAR ? "Over a year" : days === 0 ? "Under a day" : plural(days, "day");
}

export default guardedPage("viewer", async ({ runtime, isOwner, query: { cursor } }) => {
  const [db, now] = [runtime.db.read, runtime.clock.now()];
  const { accounts, balanceMicros, isLocked = false } = await readWallet(runtime);
  if (accounts.length === 0) return <NoWallet runtime={runtime} isLocked={isLocked} />;
  const before = Number.isSafeInteger(Number(cursor)) ? Number(cursor) : undefined;
  const [transfers, unexplained, dailyMicros, { policy }] = await Promise.all([
    listTransfers(db, { before, limit: SHOWN.transfers }),
    listTransfers(db, { unexplained: true, limit: SHOWN.unexplained }),
    readDailyOutflow(db, now),
    runtime.rules.read(db),
  ]);
  const unread = accounts.filter((account) => account.balanceMicros === null).length;
  const change = <TextLink href="/policy/edit">Change it in the policy</TextLink>;
  return (
    <Page title="Wallet" description="What the chain shows, with every transfer matched to a receipt.">
      {unexplained.items.length > 0 && (
        <Card
          title="Money moved without a receipt"
          description="If you did not move it, someone may have the key. Send the rest to a new wallet."
          flush
          className="border-bad/40"
        >
          <UnexplainedList transfers={unexplained.items} canAct={isOwner} />
        </Card>
      )}
      <Stats>
        <Stat
          label="Balance"
          micros={balanceMicros}
          hint={
            unread > 0 ? `${plural(unread, "account")} could not be read` : `In ${plural(accounts.length, "account")}`
          }
        />
        <Stat
          label="Runway"
          value={runwayOf(balanceMicros, dailyMicros)}
          hint={
            dailyMicros > 0 ? (
              <>
                At <Amount micros={dailyMicros} /> a day, as in the last week
              </>
            ) : (
              "Nothing was paid in the last week"
            )
          }
        />
        <Stat
          label="Low balance alert"
          value={policy.lowBalanceUsd ? <Amount usd={policy.lowBalanceUsd} /> : "Off"}
          hint={change}
        />
        <Stat
          label="Money without a receipt"
          value={policy.onUnexplainedTransfer === "halt" ? "Halts" : "Alerts"}
          hint={change}
        />
      </Stats>
      <div className="grid items-start gap-5 lg:grid-cols-2">
        <Balances accounts={accounts} />
        <Funding accounts={accounts} />
      </div>
      <Card title="Transfers" flush>
        <TransfersTable transfers={transfers.items} />
        <Pager nextCursor={transfers.nextCursor} />
      </Card>
    </Page>
  );
});
