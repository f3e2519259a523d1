import { PeopleTable } from "@/components/people/people-table";
import { InvitePerson } from "@/components/people/person-forms";
import { AwaitingConfirmation, TooFewPeople } from "@/components/people/quorum-notices";
import { WaitingChanges } from "@/components/people/waiting-changes";
import { Amount, Card, Mono, Notice, Page, TextLink } from "@/components/ui";
import { quorumOver } from "@/lib/approvals/quorum";
import { describePerson } from "@/lib/http/changes/person";
import { guardedPage } from "@/lib/http/pages/guard";
import { listMembers } from "@/lib/identity/team";
import { peopleIn } from "@/lib/ladder/quorum";
import type { Metadata } from "next";

export const metadata: Metadata = { title: "People" };

export default guardedPage("viewer", async ({ runtime, caller, isOwner }) => {
  const { db, config, ports } = runtime;
  const [members, { policy }] = await Promise.all([listMembers(runtime, db.read), runtime.rules.read(db.read)]);
  const { approvals = [] } = policy;
  const underQuorum = quorumOver(approvals) !== undefined;
  const canManage = isOwner && config.ownerToken !== undefined;
  const checkCode = members.find(({ id }) => id === caller.id)?.checkCode;
  return (
    <Page
      title="People"
      description="Each signs in with a passkey of their own, and every action names who did it."
      actions={canManage && <InvitePerson underQuorum={underQuorum} />}
    >
      {!config.ownerToken && (
        <Notice>
          In the open demo everyone is the owner. Set <Mono>TRIPWIRE_OWNER_TOKEN</Mono> to invite people.
        </Notice>
      )}
      <AwaitingConfirmation />
      <TooFewPeople />
      <WaitingChanges />
      <div className="grid items-start gap-5 lg:grid-cols-[3fr_2fr]">
        <Card flush title="Team">
          <PeopleTable people={members.map(describePerson)} canManage={canManage} />
        </Card>
        <Card title="Quorum">
          <div className="space-y-2">
            {approvals.map(({ fromUsd, count }) => (
              <p key={fromUsd} className="font-medium">
                From <Amount usd={fromUsd} />, {peopleIn(count)} must approve.
              </p>
            ))}
            {underQuorum ? (
              <p className="text-muted">
                One decline ends a payment. Lowering a quorum, or letting someone approve more, takes the quorum too.
                {ports.stepUp && ` Once it is met, ${ports.stepUp.name} asks the wallet's holder as well.`}
              </p>
            ) : (
              <p className="text-muted">
                One person can approve any payment. Once people have joined, add a rule to the{" "}
                <TextLink href="/policy">policy</TextLink>, such as “Payments over $500 need two approvers.”
              </p>
            )}
            {underQuorum && checkCode && (
              <p className="text-muted">
                Your check code is <Mono>{checkCode}</Mono>.
              </p>
            )}
          </div>
        </Card>
      </div>
    </Page>
  );
});
