import { DeleteButton } from "@/components/actions";
import { Amount, Badge, Card, CopyButton, EmptyState, Meter, Mono, Pager, Time } from "@/components/ui";
import { requirePage } from "@/lib/http/pages/guard";
import { listMandates, type MandateView } from "@/lib/reports/mandates";
import { ScrollText } from "lucide-react";
import type { ReactNode } from "react";
import { MandateForm } from "./mandate-form";

const PATH = "/agents/mandates";

function MandateRow({ mandate, owner }: { mandate: MandateView; owner: boolean }): ReactNode {
  const { id, agentId, task, state, maxUsd, spentUsd, payees, expiresAt } = mandate;
  const confirm = {
    title: "Revoke this mandate?",
    description: "Payments under it that have not started paying are blocked.",
    action: "Revoke",
  };
  return (
    <li className="flex flex-wrap items-center gap-x-6 gap-y-2 gutter py-3">
      <div className="min-w-0 grow basis-72">
        <p dir="auto" className="font-medium">
          {task}
        </p>
        <p className="note">
          <bdi>{agentId}</bdi> · {payees?.join(", ") ?? "any payee"} · until <Time at={expiresAt} format="full" />
        </p>
        <p className="flex items-center gap-1 text-muted">
          <Mono>{id}</Mono>
          <CopyButton text={id} label="Copy the mandate's id" iconOnly />
        </p>
      </div>
      <div className="w-40 space-y-1">
        <p className="text-small">
          <Amount usd={spentUsd} />{" "}
          <span className="text-muted">
            of <Amount usd={maxUsd} />
          </span>
        </p>
        <Meter label="Spent of the mandate" value={spentUsd} max={maxUsd} />
      </div>
      {state !== "active" && <Badge label={state === "revoked" ? "Revoked" : "Expired"} />}
      {state === "active" && owner && (
        <DeleteButton label="Revoke" path={`/api/mandates/${id}`} confirm={confirm} done="Revoked." />
      )}
    </li>
  );
}

/** The active mandates, or with `all` the ended ones too. It guards and reads for itself. */
export async function MandatesSection({ all, cursor }: { all?: boolean; cursor?: string }): Promise<ReactNode> {
  const { runtime, isOwner } = await requirePage("viewer");
  const { mandates, nextCursor } = await listMandates(runtime.db.read, runtime.clock.now(), {
    state: all ? undefined : "active",
    cursor,
  });
  return (
    <Card
      flush
      title={all ? "Newest first" : "Mandates"}
      description="A task in your own words, with a total and an end."
      seeAll={all ? undefined : PATH}
      actions={isOwner && <MandateForm />}
    >
      {mandates.length === 0 && (
        <EmptyState icon={ScrollText} title={all ? "No mandates yet" : "No active mandates"}>
          Without one, an agent’s purchases are judged against the task that it states itself.
        </EmptyState>
      )}
      <ul className="divide-y">
        {mandates.map((mandate) => (
          <MandateRow key={mandate.id} mandate={mandate} owner={isOwner} />
        ))}
      </ul>
      {all && <Pager nextCursor={nextCursor} />}
    </Card>
  );
}
