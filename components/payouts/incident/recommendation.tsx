import { Actor } from "@/components/people/actor";
import { ActionButton } from "@/components/actions";
import { SEVERITY_TONES, incidentPath } from "@/components/payouts/labels";
import { ScreenedText } from "@/components/receipt/screened-text";
import { Badge, Card, Disclosure, LinkButton, Notice, Time } from "@/components/ui";
import { ACTION_LABELS } from "@/lib/payouts/decide/recommendation";
import type { IncidentView } from "@/lib/payouts/views/incident";
import { Ban } from "lucide-react";
import type { ReactNode } from "react";
import { sayStanding } from "@/components/payouts/outcomes";
import { ResumeAndCertify, ReviewFunding, ReviewReplacement } from "./approvals";

const DIRECT = ["replace", "fund", "close"] as const;

function Actions({ view }: { view: IncidentView }): ReactNode {
  const { incident, decision, ownerBlockers } = view;
  const hasUnreadMail = view.unreadMessages.length > 0;
  const offered = hasUnreadMail ? [] : DIRECT.filter((action) => decision.allowed.includes(action));
  return (
    <div className="flex flex-wrap gap-2">
      {hasUnreadMail && (
        <LinkButton href="#inbox" variant="primary">
          Go to the unread message
        </LinkButton>
      )}
      {ownerBlockers.certify.length === 0 && <ResumeAndCertify id={incident.id} />}
      {offered.map((action) => (
        <ActionButton
          key={action}
          label={ACTION_LABELS[action]}
          path={incidentPath(incident, action)}
          body={{}}
          done={sayStanding}
          variant={action === decision.recommended ? "primary" : "secondary"}
        />
      ))}
      {ownerBlockers.fund.length === 0 && <ReviewFunding id={incident.id} />}
      {ownerBlockers.replace.length === 0 && (
        <ReviewReplacement id={incident.id} supplierName={incident.supplierName} />
      )}
      <ActionButton label="Ask the bank again" path={incidentPath(incident, "assess")} body={{}} done={sayStanding} />
    </div>
  );
}

export function Recommendation({ view, canAct }: { view: IncidentView; canAct: boolean }): ReactNode {
  const { recommended, severity, reasons, blocked, recheckAt } = view.decision;
  const { escalation, deferredUntil } = view.incident;
  return (
    <Card title="Recommendation" actions={severity === "critical" && <Badge label="Critical" tone="bad" />}>
      <Notice tone={SEVERITY_TONES[severity]} title={ACTION_LABELS[recommended]}>
        {reasons.map((reason) => (
          <p key={reason} className="mt-1">
            {reason}
          </p>
        ))}
      </Notice>
      {escalation && (
        <p>
          Escalated by <Actor id={escalation.by} />: <ScreenedText text={escalation.reason} />
        </p>
      )}
      {recommended === "escalate" && canAct && view.attempts.at(-1)?.state !== "abandoned" && (
        <p className="text-muted">
          This one is yours to decide. Check with the supplier through a contact that you already hold, then record what
          you found.
        </p>
      )}
      {recommended === "wait" && recheckAt && (
        <p className="text-muted">
          Decided again by <Time at={recheckAt} />, or sooner if the bank has news.
        </p>
      )}
      {recommended === "wait" && deferredUntil && (
        <p className="text-muted">
          Deferred until <Time at={deferredUntil} />.
        </p>
      )}
      {canAct && <Actions view={view} />}
      <Disclosure summary={`What is blocked, and why (${blocked.length})`}>
        <ul className="space-y-2 text-small">
          {blocked.map(({ action, reasons: why }) => (
            <li key={action} className="flex gap-2">
              <Ban className="mt-0.5 size-3.5 shrink-0 text-muted" aria-hidden />
              <p>
                <span className="font-medium">{ACTION_LABELS[action]}.</span>{" "}
                <span className="text-muted">{why.join(" ")}</span>
              </p>
            </li>
          ))}
        </ul>
      </Disclosure>
    </Card>
  );
}
