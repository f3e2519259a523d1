import { Actor } from "@/components/people/actor";
import { METHOD_LABELS } from "@/components/payouts/labels";
import { Badge, Card, Detail, Details, MockLabel, Time, TimelineItem, type BadgeLook } from "@/components/ui";
import { formatMoney } from "@/lib/core/money/currency";
import type { FundingPlan } from "@/lib/payouts/decide/funding-plan";
import { describeFailure, failureOf } from "@/lib/payouts/decide/playbook";
import {
  type Attempt,
  describeOtherTerms,
  type FundingConversion,
  isPaidOnOtherTerms,
} from "@/lib/payouts/incidents/facts";
import type { ReactNode } from "react";

type Order = Attempt | FundingConversion;

const STATES: Record<Order["state"], BadgeLook> = {
  intent: { label: "Unconfirmed", tone: "warn" },
  live: { label: "On its way", tone: "accent" },
  paid: { label: "Paid", tone: "good" },
  dead: { label: "Cancelled", tone: "neutral" },
  abandoned: { label: "Given up", tone: "neutral" },
  booked: { label: "Booked", tone: "accent" },
  settled: { label: "Settled", tone: "good" },
  cancelled: { label: "Cancelled", tone: "neutral" },
};

function lookOf(order: Order): BadgeLook {
  if (!("otherTerms" in order) || !order.otherTerms) return STATES[order.state];
  return { label: isPaidOnOtherTerms(order) ? "Paid on other terms" : "On other terms", tone: "warn" };
}

function Authority({ of: { authority, approvedBy } }: { of: Order }): ReactNode {
  if (authority === "ladder") return "The ladder";
  if (authority === "owner") return approvedBy === "owner" ? "The owner" : <Actor id={approvedBy} />;
  return (
    <>
      The policy, asked by <Actor id={approvedBy} />
    </>
  );
}

function Movement({ title, of, children }: { title: string; of: Order; children: ReactNode }): ReactNode {
  const look = lookOf(of);
  return (
    <TimelineItem
      tone={look.tone}
      meta={<Time at={of.createdAt} />}
      title={
        <>
          {title} <Badge {...look} />
        </>
      }
    >
      <Details>
        {children}
        <Detail label="Allowed by">
          <Authority of={of} />
        </Detail>
        <Detail label="Reason">{of.reason}</Detail>
        <Detail label="Ended because">{of.endedBecause}</Detail>
        <Detail label="Request id" code={of.requestId} />
      </Details>
    </TimelineItem>
  );
}

export function Attempts({ attempts, mode }: { attempts: Attempt[]; mode: string }): ReactNode {
  return (
    <Card title="Transfers" description="At most one is ever open." actions={<MockLabel mode={mode} />}>
      {attempts.length === 0 && <p className="text-muted">None has been made yet.</p>}
      <ol>
        {attempts.map((attempt, index) => (
          <Movement key={attempt.id} title={index === 0 ? "First transfer" : `Replacement ${index}`} of={attempt}>
            <Detail
              label="At the bank"
              code={attempt.bankStatus && `${attempt.bankStatus} · ${attempt.shortReference}`}
            />
            <Detail label="Other terms">{attempt.otherTerms?.map(describeOtherTerms).join(" ")}</Detail>
            <Detail label="Failed because">
              {attempt.failureCode && describeFailure(failureOf(attempt.failureCode))}
            </Detail>
            <Detail label="To">{`${attempt.account} by ${METHOD_LABELS[attempt.method]}`}</Detail>
            <Detail label="Other banks’ charges">
              {attempt.swiftCharges && (attempt.swiftCharges === "PAYER" ? "Paid by you" : "Taken from the amount")}
            </Detail>
            <Detail label="Fee">
              {attempt.feeMinor > 0 && formatMoney({ minor: attempt.feeMinor, currency: attempt.currency })}
            </Detail>
          </Movement>
        ))}
      </ol>
    </Card>
  );
}

function legsOf({ buyMinor, buyCurrency, sellMinor, sellCurrency }: FundingConversion): string {
  return `${formatMoney({ minor: buyMinor, currency: buyCurrency })} for ${formatMoney({ minor: sellMinor, currency: sellCurrency })}`;
}

export function Funding({ plan, conversions }: { plan?: FundingPlan; conversions: FundingConversion[] }): ReactNode {
  if (!plan && conversions.length === 0) return null;
  return (
    <Card title="Funding" description="The shortfall is bought once, from a wallet that keeps its floor.">
      <div className="space-y-4 tabular-nums">
        {plan && (
          <Details>
            <Detail label="Needed">{`${formatMoney(plan.amount)}, a ${formatMoney(plan.fee)} fee and the ${formatMoney(plan.floor)} floor`}</Detail>
            <Detail label="In the wallet">{formatMoney(plan.held)}</Detail>
            <Detail label="Short by">{formatMoney(plan.missing)}</Detail>
            <Detail label="Plan">
              {plan.sell
                ? `Buy ${formatMoney(plan.buy)} for about ${formatMoney(plan.sell)}`
                : "No wallet can cover it. Add money at the bank."}
            </Detail>
          </Details>
        )}
        {conversions.length > 0 && (
          <ol>
            {conversions.map((conversion) => (
              <Movement key={conversion.id} title={legsOf(conversion)} of={conversion}>
                <Detail label="Rate">{conversion.rate}</Detail>
              </Movement>
            ))}
          </ol>
        )}
      </div>
    </Card>
  );
}
