import type { ReactNode } from "react";
import { ActionButton } from "@/components/ui/action-button";
import { Card } from "@/components/ui/card";
import { Notice } from "@/components/ui/notice";
import { Time } from "@/components/ui/time";
import { diffPolicies } from "@/lib/policy/diff";
import type { ShadowDraft } from "@/lib/policy/shadow-draft";
import type { PolicyVersion } from "@/lib/policy/versions";
import { BacktestPanel } from "./backtest-panel";
import { ChangeList } from "./change-list";
import { PreviewButton } from "./preview-button";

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
        size="sm"
        variant="ghost"
        method="DELETE"
        path="/api/policy/shadow"
        done="The shadow draft is stopped."
      >
        Stop
      </ActionButton>
      <PreviewButton ask={{ shadow: true }}>Promote…</PreviewButton>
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
      <div className="space-y-4">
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
      </div>
    </Card>
  );
}
