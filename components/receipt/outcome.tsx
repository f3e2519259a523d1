import type { ReactNode } from "react";
import { ActionButton } from "@/components/actions";
import { Amount, BackLink, CopyButton, MockLabel, Mono, Notice, TextLink, Time } from "@/components/ui";
import { formatUsd } from "@/lib/core/money/usd";
import { labelOf } from "@/lib/ladder/codes";
import type { Receipt } from "@/lib/payments/receipts/schema";
import { chargedNothing, type Payment } from "@/lib/payments/state/payment";
import { requirePage } from "@/lib/http/pages/guard";
import { readProfiles } from "@/lib/reports/payees";
import { payeeOf } from "@/lib/screening/payee";
import { readRefunded } from "@/lib/payments/amounts";
import { StatusBadge } from "./badges";
import { Lookalike } from "./lookalike";
import { offersOn } from "./powers";
import { ScreenedText } from "./screened-text";
import { resembledBy, statusOf } from "./summary";
import { UnconfirmedActions } from "./unconfirmed-actions";
import { whyBlocked } from "./what-happened";

export function Heading({ receipt, actions }: { receipt: Receipt; actions: ReactNode }): ReactNode {
  const { id, intent, payment } = receipt;
  return (
    <header className="flex flex-wrap items-end justify-between gap-x-6 gap-y-3">
      <div className="min-w-0 grow basis-72">
        <BackLink href="/payments" label="Payments" />
        <h1>
          <span className="flex flex-wrap items-center gap-x-2">
            <Amount usd={receipt.amountUsd} className="mr-1 text-4xl font-semibold tracking-tight" />{" "}
            <StatusBadge status={statusOf(receipt)} /> <MockLabel mode={payment?.mode} />
          </span>{" "}
          <span className="mt-1 line-clamp-2 text-base font-medium">
            to <ScreenedText text={intent.payeeName} />
          </span>
        </h1>
        <TextLink href={`/payees/${intent.payee}`} className="text-muted hover:underline">
          <Mono>{intent.payee}</Mono>
        </TextLink>
      </div>
      <div className="flex flex-wrap items-center gap-2 print:hidden">
        <CopyButton text={id} label="Copy id" size="md" />
        {actions}
      </div>
    </header>
  );
}

/** What the reader must know before the timeline: where the money stands, and what it waits for. */
export async function Outcome({ stored, receipt }: { stored: Payment; receipt: Receipt }): Promise<ReactNode> {
  const { runtime, isOwner } = await requirePage("viewer");
  const { id, status, code, payment, feedback, sharesReviewOf, waitsForResume, amounts } = receipt;
  const resembles = resembledBy(receipt);
  const [profile] = await readProfiles(runtime, [payeeOf(stored.payee)]);
  const refundedMicros = (await readRefunded(runtime.db.read, [id])).get(id);
  return (
    <>
      {chargedNothing(stored) && (
        <Notice title="The merchant charged nothing">
          Its ceiling stays counted until the signature expires, and is then released. There is nothing to do.
        </Notice>
      )}
      {status === "payment_unknown" && !chargedNothing(stored) && (
        <Notice
          tone="warn"
          title="This may have been paid"
          actions={isOwner && <UnconfirmedActions id={id} offers={offersOn(stored)} />}
        >
          It counts as spent until the rail, or you, can say otherwise. Do not pay it another way.
          {payment?.mayLandUntil && (
            <>
              {" "}
              It cannot be marked not paid before <Time at={payment.mayLandUntil} />, the last moment at which it can
              land.
            </>
          )}
        </Notice>
      )}
      {code && (
        <Notice title={`${labelOf(code)}. Nothing was paid.`}>
          <bdi>{whyBlocked(receipt)}</bdi>
        </Notice>
      )}
      {waitsForResume && status === "pending_network" && (
        <Notice
          tone="warn"
          title={stored.state === "cleared" ? "Approved, and waiting for Resume" : "Waiting for Resume"}
        >
          Nothing is paid during a halt. It is judged again when the halt is lifted.
        </Notice>
      )}
      {payment?.incidentId && status !== "payment_unknown" && amounts.unresolvedUsd !== undefined && (
        <Notice tone={payment.errorCode || amounts.returnedUsd ? "warn" : "neutral"} title="Not paid yet">
          <bdi>{payment.userMessage}</bdi>{" "}
          <TextLink href={`/payouts/${payment.incidentId}`}>Follow the payout</TextLink>
        </Notice>
      )}
      {refundedMicros !== undefined && (
        <Notice title={`${formatUsd(refundedMicros)} was refunded`}>
          It is back in the wallet. The payment still counts as paid.
        </Notice>
      )}
      {sharesReviewOf && (
        <Notice>
          It waits for the review of <TextLink href={`/r/${sharesReviewOf}`}>an earlier payment</TextLink> to the same
          payee.
        </Notice>
      )}
      {feedback === "problem" && (
        <Notice tone="warn" title="Reported as a problem">
          {profile?.watched
            ? "Every payment to this payee now needs approval."
            : "Payments to this payee no longer need approval because of it."}
        </Notice>
      )}
      {feedback === "fine" && (
        <Notice tone="good" title="Marked as fine">
          {stored.details.earnedTrust && "It counts as a clean signal for this payee."}
        </Notice>
      )}
      {resembles && (
        <div className="w-fit max-w-full rounded-lg bg-surface">
          <Lookalike payee={receipt.intent.payee} resembles={resembles} />
        </div>
      )}
    </>
  );
}

export function OwnerActions({ receipt, fineCounts }: { receipt: Receipt; fineCounts: boolean }): ReactNode {
  const path = `/api/receipts/${receipt.id}`;
  if (receipt.status === "pending_network") return <ActionButton label="Cancel payment" path={`${path}/cancel`} />;
  if (receipt.feedback) return null;
  if (receipt.status === "approved") {
    const description =
      "For 30 days you will approve every payment to this payee yourself, and this agent's payments are checked from half the usual amounts. It does not bring the money back.";
    return (
      <ActionButton
        label="Report a problem"
        path={`${path}/feedback`}
        body={{ answer: "problem" }}
        confirm={{ title: "Report a problem with this payment?", description, action: "Report it" }}
      />
    );
  }
  if (!fineCounts) return null;
  const description =
    "It counts as a clean signal for this payee. The payment stays blocked: the agent must ask again.";
  return (
    <ActionButton
      label="This was fine"
      path={`${path}/feedback`}
      body={{ answer: "fine" }}
      confirm={{ title: "Was this payment fine?", description, action: "It was fine" }}
    />
  );
}
