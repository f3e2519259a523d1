"use client";

import { ActionButton, callApi } from "@/components/actions";
import { Form, FormButton } from "@/components/form";
import { incidentPath, METHOD_LABELS } from "@/components/payouts/labels";
import { Countdown, Detail, Details, Mono, Notice, openDialog } from "@/components/ui";
import { formatMoney } from "@/lib/core/money/currency";
import type { FundingReview, ReplacementReview } from "@/lib/payouts/incidents/reviews";
import type { ReactNode } from "react";
import type { Standing } from "@/lib/payouts/views/standing";
import { sayStanding } from "@/components/payouts/outcomes";
import { ReasonField } from "./reason-field";

interface TwoStepProps<Review> {
  id: string;
  subject: "replacement" | "funding";
  label: string;
  action(review: Review): string;
  children(review: Review): ReactNode;
}

/** The approval echoes the review's fingerprint, so it is refused if a fact has changed since it was shown. */
function TwoStep<Review extends { fingerprint: string }>(props: TwoStepProps<Review>): ReactNode {
  const { subject, label, action, children } = props;
  function show(review: Review): void {
    const { fingerprint } = review;
    const content = (
      <Form
        submit={action(review)}
        path={incidentPath(props, `approve-${subject}`)}
        body={{ fingerprint }}
        done={sayStanding}
      >
        {children(review)}
        <p className="text-xs text-muted">
          You approve these facts only. If one changes, review again. Fingerprint <Mono>{fingerprint}</Mono>
        </p>
      </Form>
    );
    openDialog({ title: label, content });
  }
  return <ActionButton label={label} path={incidentPath(props, `review-${subject}`)} done={show} />;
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

/** Certifying is automation's step, so the incident is first taken back from escalation. */
export function ResumeAndCertify({ id }: { id: string }): ReactNode {
  async function send(body: { reason: string }): Promise<{ standing: Standing }> {
    await callApi({ path: incidentPath({ id }, "resume"), body });
    return callApi({ path: incidentPath({ id }, "close"), body: {} });
  }
  return (
    <FormButton
      label="Certify"
      variant="primary"
      about="The books tie. This ends the escalation and signs the certificate."
      submit="Certify"
      send={send}
      done={sayStanding}
    >
      <ReasonField />
    </FormButton>
  );
}
