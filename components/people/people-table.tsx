import { Amount, Badge, Table, actionsColumn, type Column } from "@/components/ui";
import type { ShownPerson } from "@/lib/http/changes/person";
import { actsAs, OWNER, type Person } from "@/lib/identity/principal";
import type { ReactNode } from "react";
import { ConfirmPerson, ManagePerson } from "./person-forms";
import { ROLE_LABELS } from "./roles";

function Who({
  person: { id, name, role, limitUsd, status },
  caller,
}: {
  person: ShownPerson;
  caller: Person;
}): ReactNode {
  return (
    <>
      <span className="flex gap-1.5">
        <bdi className="truncate font-medium">{name}</bdi>
        {id === caller.id && <span className="text-muted">(you)</span>}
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

export function PeopleTable({
  people,
  caller,
  canManage,
  keys,
}: {
  people: ShownPerson[];
  caller: Person;
  canManage: boolean;
  keys: { agentId: string; madeBy: string }[];
}): ReactNode {
  const columns: Column<ShownPerson>[] = [
    { header: "Person", grow: true, cell: (person) => <Who person={person} caller={caller} /> },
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
