import { Timer } from "lucide-react";
import type { ReactNode } from "react";
import { Amount, Countdown, Mono } from "@/components/ui";
import { actsAs } from "@/lib/identity/principal";
import type { Receipt } from "@/lib/payments/receipts/schema";
import type { Payment } from "@/lib/payments/state/payment";
import { requirePage } from "@/lib/http/pages/guard";
import { listPeople } from "@/lib/identity/people";
import { approvalTerms } from "@/lib/payments/actions";
import { AnswerButtons } from "./answer-buttons";
import { Flags, StatusBadge } from "./badges";
import { Lookalike } from "./lookalike";
import { quorumProgress, whyNoApproval } from "./powers";
import { ScreenedText } from "./screened-text";
import { flagsOf, isAlarming, reasonsForAsking, resembledBy } from "./summary";

/** All that the owner needs to answer, on one screen of a phone. Long text is clipped here and whole below. */
export async function Approval({ payment, receipt }: { payment: Payment; receipt: Receipt }): Promise<ReactNode> {
  const { runtime, caller, isOwner } = await requirePage("viewer");
  const { id, intent, approval } = receipt;
  const flags = flagsOf(receipt);
  const resembles = resembledBy(receipt);
  const obstacle = whyNoApproval(caller, receipt);
  // With nobody else to read it, a note is only in the way.
  const isTeam = (await listPeople(runtime.db.read)).length > 1;
  return (
    <section
      aria-label="Approval"
      className="grid gap-x-10 gap-y-3 rounded-xl border border-accent/40 bg-surface p-4 shadow-card sm:p-6 md:grid-cols-2 md:grid-rows-[auto_1fr]"
    >
      <div className="min-w-0">
        <div className="flex items-center justify-between gap-3">
          <StatusBadge status="pending_human" />
          {approval && (
            <span className="flex items-center gap-1 text-muted">
              <Timer className="size-4" aria-hidden /> <Countdown until={approval.expiresAt} />
            </span>
          )}
        </div>
        <p className="mt-3 flex gap-1 text-muted">
          <bdi className="truncate font-medium text-ink">{intent.agentId}</bdi>{" "}
          <span className="shrink-0">asks to pay</span>
        </p>
        <h1>
          <Amount usd={receipt.amountUsd} className="block text-4xl font-semibold tracking-tight" />{" "}
          <span className="mt-1 line-clamp-1 text-base wrap-anywhere font-medium">
            to <ScreenedText text={intent.payeeName} />
          </span>
        </h1>
        {!resembles && (
          <p className="text-muted">
            <Mono>{intent.payee}</Mono>
          </p>
        )}
        {intent.invoice && (
          <p className="mt-1 line-clamp-1 font-medium wrap-anywhere">
            {intent.invoice.amount} {intent.invoice.currency} for invoice <bdi>{intent.invoice.reference}</bdi>
          </p>
        )}
        <p className="mt-1 line-clamp-2 text-muted">
          <ScreenedText text={intent.purpose} />
        </p>
        <p className="line-clamp-1 text-muted">
          Task: {intent.agentTask ? <ScreenedText text={intent.agentTask} /> : "none was stated"}
        </p>
        {approval?.needed && <p className="mt-2 font-medium wrap-anywhere">{quorumProgress(receipt)}</p>}
      </div>
      <div className="min-w-0 space-y-2 max-md:border-t max-md:pt-3 md:row-span-2">
        <h2 className="font-semibold">Why it was stopped</h2>
        <Flags codes={flags} />
        {resembles && <Lookalike payee={intent.payee} resembles={resembles} />}
        <ul className="space-y-1 note">
          {reasonsForAsking(receipt)
            .slice(0, 3)
            .map((reason, index) => (
              <li key={index} dir="auto" className="line-clamp-2 only:line-clamp-4 max-md:nth-3:hidden">
                {reason}
              </li>
            ))}
        </ul>
      </div>
      {actsAs(caller, "operator") && approval && (
        <div className="sticky bottom-0 self-end bg-surface py-1">
          <AnswerButtons
            id={id}
            movedPayee={isOwner && flags.includes("pay_to_changed") ? intent.payee : undefined}
            approval={approval}
            terms={approvalTerms(payment)}
            alarming={flags.some(isAlarming)}
            size="lg"
            mayGrant={isOwner && !intent.invoice && !approval.needed}
            onlyDeclines={obstacle !== undefined}
            takesNote={isTeam}
          />
          {obstacle && <p className="mt-2 text-xs text-muted">{obstacle}</p>}
          {!payment.listed && !obstacle && (
            <p className="mt-2 text-xs text-muted">Approving also makes it a known payee.</p>
          )}
        </div>
      )}
    </section>
  );
}
