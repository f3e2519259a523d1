import { ActionButton } from "@/components/actions";
import { DailyGrant, Replies, Setting, Wallets } from "@/components/payees/handling";
import { StandingBadge, signalsOf } from "@/components/payees/payees-table";
import { PolicyChange } from "@/components/payees/policy-change";
import { PaymentsTable } from "@/components/payments/payments-table";
import { Amount, Card, EmptyState, Notice, Page, Stat, Stats, hrefWith, plural } from "@/components/ui";
import { guardedPage } from "@/lib/http/pages/guard";
import { medianPaid } from "@/lib/ladder/history";
import { listReceipts } from "@/lib/payments/receipts/search";
import { type PayeeProfile, readProfiles } from "@/lib/reports/payees";
import { parsePayee } from "@/lib/screening/payee";
import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";

export const metadata: Metadata = { title: "Payee" };

const PAYMENTS_SHOWN = 15;

function Actions({ profile: { payee, standing, entry = payee.id } }: { profile: PayeeProfile }): ReactNode {
  if (standing === "blocked") return <PolicyChange key="unblock" payee={entry} action="unblock" label="Unblock" />;
  return (
    <>
      {standing === "listed" ? (
        <PolicyChange key="untrust" payee={entry} action="untrust" label="Stop trusting" />
      ) : (
        <PolicyChange
          key="trust"
          payee={payee.id}
          action="trust"
          label={standing === "approved" ? "Add to policy" : "Trust"}
        />
      )}
      {standing === "approved" && (
        <ActionButton
          label="Stop trusting"
          path={`/api/payees/${entry}`}
          body={{ forget: true }}
          done="It is no longer a known payee."
        />
      )}
      <PolicyChange payee={payee.id} action="block" label="Block" variant="danger" />
    </>
  );
}

export default guardedPage<"payee">("viewer", async ({ runtime, caller, isOwner, params }) => {
  const parsed = parsePayee(params.payee, "any");
  const [profile] = await readProfiles(runtime, "payee" in parsed ? [parsed.payee] : []);
  if (!profile) notFound();
  const { payee, history, trust, name } = profile;
  const { receipts, nextCursor } = await listReceipts(
    runtime.db.read,
    { payee: payee.id, limit: PAYMENTS_SHOWN },
    caller.role,
  );
  return (
    <Page
      back={{ href: "/payees", label: "Payees" }}
      title={
        <>
          {payee.id} <StandingBadge profile={profile} />
        </>
      }
      description={
        <>
          <bdi>{name}</bdi>
          {payee.id !== payee.group && <span className="block">Its record is shared by all of {payee.group}.</span>}
        </>
      }
      actions={isOwner && <Actions profile={profile} />}
    >
      {profile.watched && (
        <Notice
          tone="warn"
          title="Every payment to it comes to the owner"
          actions={<Setting of={payee} label="Stop asking me" body={{ forgive: true }} />}
        >
          {trust.overchargedAt
            ? "It once took more than was approved."
            : "A payment to it was reported in the last 30 days."}
        </Notice>
      )}
      <Stats>
        <Stat label="Paid" micros={history.paidMicros} hint={plural(history.paidCount, "payment")} />
        <Stat
          label="Usual amount"
          value={history.paidCount > 0 ? <Amount micros={medianPaid(history)} /> : "–"}
          hint={
            history.paidCount > 0 && (
              <>
                Largest <Amount micros={history.largestMicros} />
              </>
            )
          }
        />
        <Stat label="Trust" value={`${profile.multiplier}×`} hint={signalsOf(profile)} />
        <Stat
          label="Panel from"
          micros={profile.tier2Micros}
          hint={
            <>
              Task check from <Amount micros={profile.tier1Micros} />
            </>
          }
        />
      </Stats>
      <DailyGrant {...profile} />
      <Card title="Payments" flush seeAll={nextCursor ? hrefWith("/payments", { payee: payee.id }) : undefined}>
        <PaymentsTable receipts={receipts} empty={<EmptyState title="No agent has asked to pay it" />} />
      </Card>
      <div className="grid gap-5 lg:grid-cols-2">
        <Wallets {...profile} />
        <Replies {...profile} />
      </div>
    </Page>
  );
});
