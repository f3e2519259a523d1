import type { ReactNode } from "react";
import { ActionButton } from "@/components/actions";
import { Notice, TextLink, Time } from "@/components/ui";
import { labelOf } from "@/lib/ladder/codes";
import type { Receipt } from "@/lib/payments/receipts/schema";
import { Lookalike } from "./lookalike";
import { resembledBy } from "./summary";
import { UnconfirmedActions } from "./unconfirmed-actions";

/** What the reader must know before the timeline: where the money stands, and what it waits for. */
export function Outcome({ receipt, canAct }: { receipt: Receipt; canAct: boolean }): ReactNode {
  const { id, status, code, payment, feedback, sharesReviewOf } = receipt;
  const resembles = resembledBy(receipt);
  return (
    <>
      {status === "payment_unknown" && (
        <Notice tone="warn" title="This may have been paid" actions={canAct && <UnconfirmedActions id={id} />}>
          It counts as spent until the rail, or you, can say otherwise. Do not pay it another way.
          {payment?.mayLandUntil && (
            <>
              {" "}
              It can still land until <Time at={payment.mayLandUntil} />.
            </>
          )}
        </Notice>
      )}
      {code && (
        <Notice title={`${labelOf(code)}. Nothing was paid.`}>
          <bdi>
            {receipt.steps.findLast((step) => step.outcome === "block")?.reasons[0] ??
              payment?.userMessage ??
              payment?.error}
          </bdi>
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
          For 30 days from the report, every payment to this payee comes to the owner.
        </Notice>
      )}
      {feedback === "fine" && (
        <Notice tone="good" title="Marked as fine">
          It counts as a clean signal for this payee.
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

export function OwnerActions({ receipt }: { receipt: Receipt }): ReactNode {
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
  if (receipt.status !== "blocked") return null;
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
