import { type Command, Option } from "commander";
import { shortfalls } from "@/lib/approvals/quorum";
import { report, reporting, type ReportOptions, table } from "@/lib/cli/output";
import { loadConfig } from "@/lib/config/config";
import { TripwireError } from "@/lib/core/errors";
import { parseInput } from "@/lib/core/validation";
import { ROLES } from "@/lib/db/schema/identity";
import { describePerson } from "@/lib/http/changes/person";
import { nameSchema } from "@/lib/http/routes/fields";
import type { Gate } from "@/lib/identity/gate";
import { COMMAND_LINE, invitationUrl } from "@/lib/identity/invitations";
import { passkeyOrigin } from "@/lib/identity/passkey-origin";
import type { Role } from "@/lib/identity/principal";
import { addPerson, confirmPerson, inviteAgain, listMembers, type Member } from "@/lib/identity/team";
import { liftQuorum, newestVersion } from "@/lib/policy/versions";
import { withStore } from "@/lib/runtime/store";

async function findMember(gate: Gate, nameOrId: string): Promise<Member | undefined> {
  const members = await listMembers(gate, gate.db.read);
  return members.find(({ id }) => id === nameOrId) ?? members.find(({ name }) => name === nameOrId);
}

function list(options: ReportOptions): Promise<void> {
  return withStore(loadConfig(), async (gate) => {
    const people = (await listMembers(gate, gate.db.read)).map(describePerson);
    const lacking = await shortfalls(gate.db.read, (await newestVersion(gate.db.read))?.policy.approvals);
    const rows = people.map(({ id, name, role, limitUsd, status, checkCode }) => [
      id,
      name,
      limitUsd === null ? role : `${role}, to $${limitUsd}`,
      status,
      checkCode ?? "",
    ]);
    report(options, { people, shortfalls: lacking }, [
      table([["Id", "Name", "Role", "Status", "Check code"], ...rows]),
      ...lacking,
    ]);
  });
}

function invite(name: string, { role, ...options }: ReportOptions & { role?: Role }): Promise<void> {
  return withStore(loadConfig(), async (gate) => {
    const { config } = gate;
    const known = await findMember(gate, name);
    if (known ? role && role !== known.role : !role) {
      const fix = known ? `is ${known.role} already. Leave out --role.` : "is new. Give a --role.";
      throw new TripwireError("invalid_request", `${name} ${fix}`);
    }
    const post = { name: parseInput(nameSchema, name, "The name"), role: role ?? "viewer", limitMicros: null };
    const { id, invitation } = known
      ? { id: known.id, invitation: await inviteAgain(gate, known.id, COMMAND_LINE) }
      : await addPerson(gate, post, COMMAND_LINE);
    const inviteUrl = invitationUrl(passkeyOrigin(config, new URL(config.publicUrl).origin), invitation);
    report(options, { id, inviteUrl }, [
      inviteUrl,
      "It works once, for three days. Whoever uses it counts toward a quorum with no confirming.",
    ]);
  });
}

function confirm(name: string, options: ReportOptions): Promise<void> {
  return withStore(loadConfig(), async (gate) => {
    const member = await findMember(gate, name);
    if (!member) throw new TripwireError("not_found", `Nobody is called ${name}. Run: tripwire people list`);
    await gate.db.write((tx) => confirmPerson(gate, tx, member, COMMAND_LINE));
    report(
      options,
      { id: member.id },
      `${member.name} now counts toward a quorum. Their check code is ${member.checkCode}.`,
    );
  });
}

function lift(options: ReportOptions): Promise<void> {
  return withStore(loadConfig(), async (gate) => {
    const { policyFile } = gate.config;
    const { version } = await liftQuorum(gate, COMMAND_LINE);
    const advice = policyFile ? ` Take "approvals" out of ${policyFile} too, or the next start may bring it back.` : "";
    report(options, { version }, `Version ${version} is in force, with no approvals rule.${advice}`);
  });
}

export function define(command: Command): void {
  reporting(command, "list", "List the people, and any quorum they cannot meet").action(list);
  reporting(command, "invite <name>", "Print a link for a new person, or for one who lost their passkey")
    .addOption(new Option("--role <role>", "for a new person").choices(ROLES))
    .action(invite);
  reporting(command, "confirm <name>", "Confirm a person in the quorum's place").action(confirm);
  reporting(command, "lift-quorum", "Take every approvals rule out of the policy").action(lift);
}
