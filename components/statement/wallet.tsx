import type { ReactNode } from "react";
import { Amount, Badge, Card, type Column, formatCount, plural, Table, Time } from "@/components/ui";
import type { WalletStatement } from "@/lib/reports/wallet";

type Kind = keyof WalletStatement["moved"];

interface Line {
  label: string;
  micros: number;
  /** Absent on a balance. */
  count?: number;
}

const LABELS: Record<Kind, string> = {
  deposit: "Deposits",
  refund: "Refunds",
  payment: "Payments",
  fee: "Network fees",
  own: "Your own transfers",
  earlier: "Before Tripwire watched",
  unmatched: "Still being matched",
  unexplained: "Left without a receipt",
  difference: "In no transfer",
};
const ALWAYS_SHOWN: Kind[] = ["deposit", "refund", "payment"];

const weight = ({ count }: Line): string | undefined => (count === undefined ? "font-semibold" : undefined);

const COLUMNS: Column<Line>[] = [
  { header: "Line", grow: true, cell: (line) => <span className={weight(line)}>{line.label}</span> },
  { header: "Transfers", align: "right", cell: ({ count }) => count !== undefined && formatCount(count) },
  { header: "Amount", align: "right", cell: (line) => <Amount micros={line.micros} className={weight(line)} /> },
];

export function WalletLines({ wallet }: { wallet: WalletStatement }): ReactNode {
  const { openingMicros, moved, closingMicros, notOnChain, ties, readAt } = wallet;
  const kinds = (Object.keys(LABELS) as Kind[]).filter((kind) => moved[kind] ?? ALWAYS_SHOWN.includes(kind));
  const lines: Line[] = [
    { label: "Opening balance", micros: openingMicros },
    ...kinds.map((kind) => ({ label: LABELS[kind], micros: 0, count: 0, ...moved[kind] })),
    { label: "Closing balance", micros: closingMicros },
  ];
  return (
    <Card
      title={
        <>
          Wallet <Badge label={ties ? "Ties to the chain" : "Not tied to the chain"} tone={ties ? "good" : "warn"} />
        </>
      }
      description={
        <>
          By the time of each block, as read <Time at={readAt} format="full" />.
          {notOnChain.count > 0 && (
            <>
              {" "}
              Counted as paid, but not on the chain yet: {plural(notOnChain.count, "payment")},{" "}
              <Amount micros={notOnChain.micros} />.
            </>
          )}
        </>
      }
      seeAll="/wallet"
      flush
    >
      <Table label="Wallet" columns={COLUMNS} rows={lines} rowKey={({ label }) => label} />
    </Card>
  );
}
