import type { ReactNode } from "react";
import { DeclineAll, toldOfAll } from "@/components/payments/bulk";
import { AnswerButtons } from "@/components/receipt/answer-buttons";
import { Flags } from "@/components/receipt/badges";
import { quorumProgress, whyNoApproval } from "@/components/receipt/powers";
import { ScreenedText } from "@/components/receipt/screened-text";
import { flagsOf, isAlarming } from "@/components/receipt/summary";
import { Amount, type Confirmation, Countdown, Dotted, hrefWith, plural } from "@/components/ui";
import { formatUsd } from "@/lib/core/money/usd";
import { actsAs, type Person } from "@/lib/identity/principal";
import { labelOf } from "@/lib/ladder/codes";
import { approvalTerms } from "@/lib/payments/actions";
import { amountOf } from "@/lib/payments/amounts";
import { receiptOf } from "@/lib/payments/receipts/receipt";
import { codesOf, type Payment } from "@/lib/payments/state/payment";
import { ActionButton } from "@/components/actions";
import { QueueRow } from "./rows";

function Each({ group, summary }: { group: Payment[]; summary: string }): ReactNode {
  return (
    <>
      <span className="block">{summary}</span>
      {group.map((payment) => (
        <span key={payment.id} className="mt-2 flex justify-between gap-4 border-t pt-2 text-ink">
          <span className="min-w-0 wrap-anywhere">
            <ScreenedText text={payment.intent.purpose} />
            <bdi className="block note">
              <Dotted>{[payment.agentId, payment.intent.invoice?.reference, ...codesOf(payment).map(labelOf)]}</Dotted>
            </bdi>
          </span>
          <Amount micros={amountOf(payment)} className="font-medium" />
        </span>
      ))}
    </>
  );
}

function AnswerAll({ group, summary, caller }: { group: Payment[]; summary: string; caller: Person }): ReactNode {
  const mayApprove = group.every(
    (payment) => payment.details.asking?.via !== "wallet" && !whyNoApproval(caller, receiptOf(payment, caller.role)),
  );
  const confirm = (verb: string, words: string): Confirmation => ({
    title: `${verb} them all?`,
    description: <Each group={group} summary={words} />,
    action: `${verb} all`,
  });
  return (
    <div className="grid auto-cols-fr grid-flow-col gap-2">
      <DeclineAll ids={group.map(({ id }) => id)} confirm={confirm("Decline", `${summary}. Nothing will be paid.`)} />
      {mayApprove && (
        <ActionButton
          label="Approve all"
          path="/api/stepup?wait=3"
          body={{ payments: group.map((payment) => ({ id: payment.id, terms: approvalTerms(payment) })) }}
          confirm={confirm("Approve", `${summary}.`)}
          done={toldOfAll}
        />
      )}
    </div>
  );
}

export function ApprovalRow({ group, caller }: { group: [Payment, ...Payment[]]; caller: Person }): ReactNode {
  const [first] = group;
  const receipt = receiptOf(first, caller.role);
  const { id, intent, approval } = receipt;
  const flags = [...new Set(group.flatMap((payment) => flagsOf(receiptOf(payment, caller.role))))];
  const micros = group.reduce((total, payment) => total + amountOf(payment), 0);
  const agents = new Set(group.map(({ agentId }) => agentId));
  const several = group.length > 1;
  const actions = several ? (
    <AnswerAll
      group={group}
      caller={caller}
      summary={`${plural(group.length, "payment")} to ${first.payee}, ${formatUsd(micros)} in all`}
    />
  ) : (
    approval && (
      <AnswerButtons
        id={id}
        approval={approval}
        terms={approvalTerms(first)}
        alarming={flags.some(isAlarming)}
        size="md"
        onlyDeclines={whyNoApproval(caller, receipt) !== undefined}
      />
    )
  );
  return (
    <QueueRow
      href={several ? hrefWith("/payments", { status: "pending_human", payee: first.payee }) : `/r/${id}`}
      title={
        <>
          <Amount micros={micros} /> {several && `in ${group.length} payments`} to{" "}
          <ScreenedText text={intent.payeeName} />
        </>
      }
      badges={
        flags.length > 0 ? (
          <Flags codes={flags} />
        ) : (
          <p className="line-clamp-2 text-small">{receipt.steps.at(-1)?.reasons[0]}</p>
        )
      }
      actions={actsAs(caller, "operator") && actions}
    >
      <Dotted>
        <bdi className="font-mono text-xs text-ink">{first.payee}</bdi>
        {intent.invoice && !several && <bdi>Invoice {intent.invoice.reference}</bdi>}
        <bdi>{agents.size > 1 ? plural(agents.size, "agent") : first.agentId}</bdi>
        {!several && approval?.needed && <bdi>{quorumProgress(receipt)}</bdi>}
        {approval && <Countdown until={approval.expiresAt} />}
      </Dotted>
    </QueueRow>
  );
}
