import type { Metadata } from "next";
import { notFound } from "next/navigation";
import { LessonOffer } from "@/components/lessons/lesson-offer";
import { EnrolBanner } from "@/components/passkeys/passkeys-section";
import { Approval } from "@/components/receipt/approval";
import { IntentCard, PaymentCard, PeopleCard, ResponseCard } from "@/components/receipt/facts";
import { Heading, Outcome, OwnerActions } from "@/components/receipt/outcome";
import { TooFewPeople } from "@/components/people/quorum-notices";
import { Steps } from "@/components/receipt/steps";
import { TIER_LABELS } from "@/components/receipt/tier-labels";
import { Amount, Card, Detail, Details, TextLink, Time, hrefWith } from "@/components/ui";
import { guardedPage } from "@/lib/http/pages/guard";
import { fineWouldCount } from "@/lib/payments/actions";
import { fullReceipt } from "@/lib/payments/receipts/responses";
import { findPayment } from "@/lib/payments/state/rows";

export const metadata: Metadata = { title: "Receipt" };

export default guardedPage<"id">("viewer", async ({ runtime, caller, isOwner, params: { id } }) => {
  const payment = await findPayment(runtime.db.read, id);
  if (!payment) notFound();
  const receipt = await fullReceipt(runtime, payment, caller.role);
  const fineCounts = fineWouldCount(payment, await runtime.rules.read(runtime.db.read));
  return (
    <div className="flex flex-col gap-5">
      {receipt.status === "pending_human" ? (
        <>
          <Approval payment={payment} receipt={receipt} />
          <EnrolBanner next={`/r/${id}`} />
        </>
      ) : (
        <>
          <Heading receipt={receipt} actions={isOwner && <OwnerActions receipt={receipt} fineCounts={fineCounts} />} />
          <Outcome stored={payment} receipt={receipt} />
        </>
      )}
      {receipt.approval?.needed && <TooFewPeople />}
      <LessonOffer receipt={receipt} />
      <div className="grid items-start gap-5 lg:grid-cols-[3fr_2fr]">
        <div className="grid min-w-0 gap-5">
          <Card title="What happened">
            <Steps receipt={receipt} />
          </Card>
          {receipt.response && <ResponseCard id={id} response={receipt.response} />}
        </div>
        <div className="grid min-w-0 gap-5">
          <PeopleCard receipt={receipt} />
          <IntentCard intent={receipt.intent} />
          {receipt.payment && <PaymentCard payment={receipt.payment} />}
          <Card title="Record">
            <Details>
              <Detail label="Receipt" code={id} />
              <Detail label="Created">
                <Time at={receipt.createdAt} format="full" />
              </Detail>
              <Detail label="Planned tier">{`${receipt.plannedTier}: ${TIER_LABELS[receipt.plannedTier]}`}</Detail>
              <Detail label="Cost of checks">
                <Amount usd={receipt.verificationCostUsd} />
              </Detail>
              <Detail label="Policy">
                <TextLink href={`/policy/versions?cursor=${receipt.policyVersion + 1}`}>
                  Version {receipt.policyVersion}
                </TextLink>
              </Detail>
              <Detail label="Lessons">
                {receipt.lessons?.map((lesson) => (
                  <p key={lesson}>
                    <bdi>{lesson}</bdi>
                  </p>
                ))}
              </Detail>
              <Detail label="See also">
                <span className="flex flex-wrap gap-x-3 gap-y-1">
                  <TextLink href={`/payees/${payment.payee}`}>Payee</TextLink>
                  <TextLink href={hrefWith("/ledger", { subject: `payments:${id}` })}>Ledger events</TextLink>
                  {receipt.payment?.incidentId && (
                    <TextLink href={`/payouts/${receipt.payment.incidentId}`}>Payout</TextLink>
                  )}
                  <a className="link" href={`/api/receipts/${id}`}>
                    JSON
                  </a>
                  <a className="link" download={`${id}.proof.json`} href={`/api/receipts/${id}/proof`}>
                    Signed proof
                  </a>
                </span>
              </Detail>
            </Details>
          </Card>
        </div>
      </div>
    </div>
  );
});
