"use client";

import { type ReactNode, useState } from "react";
import { callApi } from "@/components/api";
import { Button } from "@/components/ui/button";
import { Mono } from "@/components/ui/code";
import { Detail, Details } from "@/components/ui/details";
import { Dialog } from "@/components/ui/dialog";
import { Notice } from "@/components/ui/notice";
import { Countdown } from "@/components/ui/time";
import { toast } from "@/components/ui/toast";
import { useAction } from "@/components/ui/use-action";
import { formatMoney } from "@/lib/core/money/currency";
import type { FundingReview, ReplacementReview } from "@/lib/payouts/incidents/reviews";
import { DialogForm, ReasonField } from "./form-button";
import { incidentPath, METHOD_LABELS } from "./labels";

interface TwoStepProps<Review> {
  id: string;
  subject: "replacement" | "funding";
  label: string;
  action(review: Review): string;
  children(review: Review): ReactNode;
}

/** The approval echoes the review's fingerprint, so it is refused if a fact has changed since it was shown. */
function TwoStep<Review extends { fingerprint: string }>({
  id,
  subject,
  label,
  action,
  children,
}: TwoStepProps<Review>): ReactNode {
  const [review, setReview] = useState<Review>();
  const { run, pending } = useAction((message) => toast(message, "bad"));
  const fetchReview = async (): Promise<void> =>
    setReview(await callApi<Review>("POST", incidentPath({ id }, `review-${subject}`)));
  const close = (): void => setReview(undefined);
  return (
    <>
      <Button pending={pending} onClick={() => run(fetchReview)}>
        {label}
      </Button>
      <Dialog open={review !== undefined} onClose={close} title={label}>
        {review && (
          <DialogForm
            path={incidentPath({ id }, `approve-${subject}`)}
            action={action(review)}
            fixed={{ fingerprint: review.fingerprint }}
            done="Approved"
            onClose={close}
          >
            {children(review)}
            <p className="text-xs text-muted">
              You approve these facts only. If one changes, review again. Fingerprint <Mono>{review.fingerprint}</Mono>
            </p>
          </DialogForm>
        )}
      </Dialog>
    </>
  );
}

export function ReviewReplacement({ id, supplierName }: { id: string; supplierName: string }): ReactNode {
  return (
    <TwoStep<ReplacementReview>
      id={id}
      subject="replacement"
      label="Review a replacement"
      action={({ terms }) => `Approve ${formatMoney(terms.amount)}`}
    >
      {({ terms, warnings }) => (
        <>
          <Details>
            <Detail label="Amount">{formatMoney(terms.amount)}</Detail>
            <Detail label="To">{supplierName}</Detail>
            <Detail label="Account">{terms.account}</Detail>
            <Detail label="Sent by">{METHOD_LABELS[terms.method]}</Detail>
          </Details>
          {warnings.length > 0 && (
            <Notice tone="warn" title="You would be overriding this">
              {warnings.map((warning) => (
                <p key={warning}>{warning}</p>
              ))}
            </Notice>
          )}
          <ReasonField optional={warnings.length === 0} />
        </>
      )}
    </TwoStep>
  );
}

export function ReviewFunding({ id }: { id: string }): ReactNode {
  return (
    <TwoStep<FundingReview>
      id={id}
      subject="funding"
      label="Review a conversion"
      action={({ quote }) => `Approve ${formatMoney(quote.sell)}`}
    >
      {({ quote, validUntil }) => (
        <>
          <Details>
            <Detail label="Buy">{formatMoney(quote.buy)}</Detail>
            <Detail label="Sell">{formatMoney(quote.sell)}</Detail>
            <Detail label="Rate">{`${quote.rate.rate} ${quote.rate.pair}`}</Detail>
            <Detail label="Quote">
              <Countdown until={validUntil} />
            </Detail>
          </Details>
          <ReasonField />
        </>
      )}
    </TwoStep>
  );
}
