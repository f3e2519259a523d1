import { ActionButton } from "@/components/actions";
import { Card, Notice, Time } from "@/components/ui";
import { diffPolicies } from "@/lib/policy/diff";
import type { ShadowDraft } from "@/lib/policy/shadow-draft";
import type { PolicyVersion } from "@/lib/policy/versions";
import type { ReactNode } from "react";
import { BacktestPanel } from "./backtest-panel";
import { ChangeList } from "./change-list";
import { PreviewButton } from "./actions";

interface ShadowCardProps {
  shadow: ShadowDraft;
  inForce: PolicyVersion;
  /** The ledger's head, which moves with every payment. */
  revision: number;
}

export function ShadowCard({ shadow, inForce, revision }: ShadowCardProps): ReactNode {
  const actions = (
    <>
      <ActionButton
        label="Stop"
        size="sm"
        variant="ghost"
        method="DELETE"
        path="/api/policy/shadow"
        done="The shadow draft is stopped."
      />
      <PreviewButton label="Promote…" ask={{ shadow: true }} />
    </>
  );
  return (
    <Card
      title="Shadow draft"
      description={
        <>
          Compared with every payment since <Time at={shadow.startedAt} />. It decides none.
        </>
      }
      actions={actions}
    >
      {shadow.baseVersion !== inForce.version && (
        <Notice tone="warn">
          The live policy has changed since this draft was written. Promoting it makes every change listed here.
        </Notice>
      )}
      <ChangeList changes={diffPolicies(inForce.policy, shadow.policy, shadow.sentences)} />
      <BacktestPanel
        key={shadow.id}
        path="/api/policy/shadow"
        revision={revision}
        empty="No payment has arrived since it started."
      />
    </Card>
  );
}
