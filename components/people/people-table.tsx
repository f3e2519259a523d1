import { Amount, Badge, Table, actionsColumn, type Column } from "@/components/ui";
import type { ShownPerson } from "@/lib/http/changes/person";
import { actsAs, OWNER } from "@/lib/identity/principal";
import { requirePage } from "@/lib/http/pages/guard";
import { listKeyMakers } from "@/lib/identity/agent-keys";
import type { ReactNode } from "react";
import { ConfirmPerson, ManagePerson } from "./person-forms";
import { ROLE_LABELS } from "./roles";

function Who({ person, isYou }: { person: ShownPerson; isYou: boolean }): ReactNode {
  const { id, name, role, limitUsd, status } = person;
  return (
    <>
      <span className="flex gap-1.5">
        <bdi className="truncate font-medium">{name}</bdi>
        {isYou && <span className="text-muted">(you)</span>}
      </span>
      <span className="flex flex-wrap items-center gap-x-2 gap-y-1 text-xs text-muted">
        <span>
          {ROLE_LABELS[role]}
          {role === "approver" &&
            (limitUsd === null ? (
              ", with no limit"
            ) : (
              <>
                , up to <Amount usd={limitUsd} />
              </>
            ))}
          {id === OWNER.id && " · holds the owner token"}
        </span>
        {status === "invited" && <Badge label="Invited" />}
        {status === "unconfirmed" && <Badge label="Not yet confirmed" tone="warn" />}
      </span>
    </>
  );
}

interface PeopleTableProps {
  people: ShownPerson[];
  canManage: boolean;
}

export async function PeopleTable({ people, canManage }: PeopleTableProps): Promise<ReactNode> {
  const { runtime, caller } = await requirePage("viewer");
  const keys = canManage ? await listKeyMakers(runtime.db.read, runtime.clock.now()) : [];
  const columns: Column<ShownPerson>[] = [
    { header: "Person", grow: true, cell: (person) => <Who person={person} isYou={person.id === caller.id} /> },
    actionsColumn((person) => (
      <div className="flex justify-end gap-2">
        {person.status === "unconfirmed" && person.id !== caller.id && actsAs(caller, "approver") && (
          <ConfirmPerson person={person} />
        )}
        {canManage && (
          <ManagePerson
            person={person}
            keysFor={keys.filter(({ madeBy }) => madeBy === person.id).map(({ agentId }) => agentId)}
            mayInvite={person.id !== OWNER.id && person.id !== caller.id}
          />
        )}
      </div>
    )),
  ];
  return <Table label="People" columns={columns} rows={people} rowKey={({ id }) => id} />;
}
