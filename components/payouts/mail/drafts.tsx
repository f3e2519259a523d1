import { ActionButton, type Call } from "@/components/actions";
import { Badge, Card, CopyButton, Notice } from "@/components/ui";
import { fraudSigns } from "@/lib/payouts/decide/evidence";
import { factsNow, readCaseFile } from "@/lib/payouts/incidents/case-file";
import { evidenceOf } from "@/lib/payouts/incidents/facts";
import { type Draft, DRAFT_LABELS, isCurrent, listDrafts, textToSend } from "@/lib/payouts/suppliers/drafts/drafts";
import { getRuntime } from "@/lib/runtime/current";
import { requirePayouts } from "@/lib/runtime/payouts";
import type { ReactNode } from "react";
import { incidentPath } from "@/components/payouts/labels";

const STATES = { waiting: "Not sent", sent: "Sent by you", discarded: "Discarded" };
const TONES = { waiting: "accent", sent: "good", discarded: "neutral" } as const;

function DraftActions({ draft, mayCopy }: { draft: Draft; mayCopy: boolean }): ReactNode {
  const settle = (state: Draft["state"]): Call => ({
    path: `/api/payouts/incidents/${draft.incidentId}/drafts`,
    body: { draftId: draft.id, state },
  });
  return (
    <div className="flex flex-wrap gap-2">
      {mayCopy && <CopyButton text={textToSend(draft)} />}
      <ActionButton label="I sent it" size="sm" {...settle("sent")} />
      <ActionButton label="Discard" size="sm" variant="ghost" {...settle("discarded")} />
    </div>
  );
}

export async function Drafts({ canAct, incidentId }: { canAct: boolean; incidentId: string }): Promise<ReactNode> {
  const payouts = requirePayouts(await getRuntime());
  const drafts = await listDrafts(payouts.db.read, incidentId);
  const facts = factsNow(payouts, await readCaseFile(payouts, incidentId));
  const mayAsk = canAct && facts.attempts.length > 0;
  if (drafts.length === 0 && !mayAsk) return null;
  const ask = mayAsk && <ActionButton label="Draft a reply" size="sm" path={incidentPath(facts.incident, "reply")} />;

  return (
    <Card title="Drafts" description="Tripwire sends nothing. Copy a reply into your own mail." actions={ask}>
      <div className="space-y-5 wrap-anywhere">
        {drafts.length === 0 && <p className="text-muted">No reply has been drafted.</p>}
        {drafts.length > 0 && fraudSigns(evidenceOf(facts.incident)).length > 0 && (
          <Notice tone="warn">
            A message here may be a fraud. Do not answer it: write to an address that you already hold.
          </Notice>
        )}
        {drafts.map((draft) => (
          <article key={draft.id} className="space-y-2">
            <div className="flex flex-wrap items-center gap-2">
              <h3 className="font-medium">{DRAFT_LABELS[draft.kind]}</h3>
              <Badge label={STATES[draft.state]} tone={TONES[draft.state]} />
              <span className="text-xs text-muted">by {draft.by}</span>
            </div>
            <div className="space-y-2 rounded-lg bg-sunken p-3 text-small whitespace-pre-wrap">
              <p>{draft.words}</p>
              <p className="border-t pt-2 text-xs text-muted">Added by Tripwire from the ledger</p>
              <p>{draft.facts.join("\n")}</p>
            </div>
            {draft.state === "waiting" && !isCurrent(draft, facts) && (
              <Notice tone="warn">The incident has changed since this was written. Do not send it.</Notice>
            )}
            {draft.state === "waiting" && canAct && <DraftActions draft={draft} mayCopy={isCurrent(draft, facts)} />}
          </article>
        ))}
      </div>
    </Card>
  );
}
