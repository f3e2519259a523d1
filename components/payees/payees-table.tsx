import { Amount, Badge, RowLink, Table, plural, type BadgeLook, type Column } from "@/components/ui";
import type { PayeeProfile, Standing } from "@/lib/reports/payees";
import type { ReactNode } from "react";

const LOOKS: Record<Standing, BadgeLook> = {
  listed: { label: "Trusted", tone: "good", title: "Your policy lists it." },
  approved: { label: "Approved", tone: "good", title: "Known since you approved a payment to it." },
  blocked: { label: "Blocked", tone: "bad", title: "On the deny list." },
  unlisted: { label: "Unlisted", tone: "neutral", title: "Neither listed nor approved." },
};
const REPORTED: BadgeLook = { label: "Reported", tone: "warn", title: "Its payments come to you." };

export function StandingBadge({ profile }: { profile: PayeeProfile }): ReactNode {
  const reported = profile.watched && profile.standing !== "blocked";
  return <Badge {...(reported ? REPORTED : LOOKS[profile.standing])} />;
}

export function signalsOf({ trust }: PayeeProfile): string {
  return `${trust.cleanSignals} clean, ${plural(trust.incidents, "incident")}`;
}

const TRUST: Column<PayeeProfile>[] = [
  {
    header: "Payee",
    grow: true,
    cell: ({ payee, name }) => (
      <>
        <div className="truncate">
          <RowLink href={`/payees/${payee.id}`}>{payee.id}</RowLink>
        </div>
        <div className="truncate text-xs text-muted">
          <bdi>{name}</bdi>
        </div>
      </>
    ),
  },
  { header: "Standing", cell: (profile) => <StandingBadge profile={profile} /> },
  {
    header: "Signals",
    from: "md",
    cell: (profile) => <span className="whitespace-nowrap text-muted">{signalsOf(profile)}</span>,
  },
  {
    header: "Panel from",
    from: "sm",
    align: "right",
    cell: ({ standing, multiplier, tier2Micros }) =>
      standing === "blocked" ? (
        <span className="text-muted">–</span>
      ) : (
        <>
          <span className="text-muted">{multiplier}× · </span>
          <Amount micros={tier2Micros} />
        </>
      ),
  },
];

const PAID: Column<PayeeProfile> = {
  header: "Paid",
  align: "right",
  cell: ({ payee, history }) =>
    payee.id !== payee.group ? (
      <span className="text-muted" title={`Counted under ${payee.group}`}>
        –
      </span>
    ) : (
      <>
        <Amount micros={history.paidMicros} className="font-medium" />
        <div className="text-xs text-muted">{plural(history.paidCount, "payment")}</div>
      </>
    ),
};

interface PayeesTableProps {
  payees: PayeeProfile[];
  withPaid?: boolean;
  empty: ReactNode;
}

export function PayeesTable({ payees, withPaid, empty }: PayeesTableProps): ReactNode {
  return (
    <Table
      label="Payees"
      columns={withPaid ? [...TRUST, PAID] : TRUST}
      rows={payees}
      rowKey={({ payee }) => payee.id}
      empty={empty}
    />
  );
}
