import { Amount, Card, type Column, RowLink, Table, formatCount } from "@/components/ui";
import type { Ranking, Share } from "@/lib/reports/sums";
import type { ReactNode } from "react";

interface BreakdownProps {
  title: string;
  /** What the rows are. */
  header: string;
  countHeader?: string;
  ranking: Ranking;
  hrefOf?(key: string): string;
}

type Line = Share & { kind: "named" | "rest" | "total" };

/** Its rows always add up to its total: whatever is not named gets a row of its own. */
export function Breakdown({ title, header, countHeader = "Payments", ranking, hrefOf }: BreakdownProps): ReactNode {
  const { top, total } = ranking;
  const rest = top.reduce(
    (left, { micros, count }) => ({ micros: left.micros - micros, count: left.count - count }),
    total,
  );
  const lines: Line[] = [
    ...top.map((share) => ({ ...share, kind: "named" as const })),
    ...(rest.count > 0 ? [{ ...rest, key: "All others", kind: "rest" as const }] : []),
    { ...total, key: "Total", kind: "total" },
  ];
  const weight = ({ kind }: Line): string | undefined => (kind === "total" ? "font-semibold" : undefined);
  const columns: Column<Line>[] = [
    {
      header,
      grow: true,
      cell: (line) => (
        <bdi className={weight(line)}>
          {hrefOf && line.kind === "named" ? <RowLink href={hrefOf(line.key)}>{line.key}</RowLink> : line.key}
        </bdi>
      ),
    },
    {
      header: countHeader,
      align: "right",
      cell: (line) => <span className={weight(line)}>{formatCount(line.count)}</span>,
    },
    { header: "Amount", align: "right", cell: (line) => <Amount micros={line.micros} className={weight(line)} /> },
  ];
  return (
    <Card title={title} flush>
      <Table label={title} columns={columns} rows={lines} rowKey={({ kind, key }) => `${kind} ${key}`} />
    </Card>
  );
}
