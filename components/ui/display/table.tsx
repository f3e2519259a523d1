import clsx from "clsx";
import type { Key, ReactNode } from "react";

const SHOWN_FROM = {
  sm: "max-sm:hidden print:table-cell",
  md: "max-md:hidden print:table-cell",
  lg: "max-lg:hidden print:table-cell",
  xl: "max-xl:hidden print:table-cell",
};

export interface Column<Row> {
  header: string;
  cell(row: Row): ReactNode;
  align?: "right";
  /** Left out on narrower screens. */
  from?: keyof typeof SHOWN_FROM;
  /** Takes the spare width, and lets a `truncate` child shrink. */
  grow?: boolean;
  /** For a column of buttons or checkboxes: only screen readers get the header. */
  quietHeader?: boolean;
}

export function actionsColumn<Row>(cell: Column<Row>["cell"]): Column<Row> {
  return { header: "Actions", quietHeader: true, align: "right", cell };
}

interface TableProps<Row> {
  label: string;
  columns: Column<Row>[];
  rows: readonly Row[];
  rowKey(row: Row): Key;
  empty?: ReactNode;
}

function cellClass<Row>({ align, from, grow }: Column<Row>): string {
  return clsx(
    "px-2 first:pl-4 last:pr-4 sm:px-3 sm:first:pl-5 sm:last:pr-5",
    align === "right" ? "text-right whitespace-nowrap tabular-nums" : "text-left",
    from && SHOWN_FROM[from],
    grow && "w-full max-w-0",
  );
}

/** Belongs in a `<Card flush>`. */
export function Table<Row>({ label, columns, rows, rowKey, empty }: TableProps<Row>): ReactNode {
  if (rows.length === 0 && empty) return empty;
  return (
    <div className="relative overflow-x-auto">
      <table aria-label={label} className="w-full">
        <thead>
          <tr>
            {columns.map((column) => (
              <th
                key={column.header}
                scope="col"
                className={clsx(cellClass(column), "py-2 text-xs font-medium whitespace-nowrap text-muted")}
              >
                <span className={clsx(column.quietHeader && "sr-only")}>{column.header}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={rowKey(row)} className="relative break-inside-avoid border-t has-data-row-link:hover:bg-canvas">
              {columns.map((column) => (
                <td key={column.header} className={clsx(cellClass(column), "py-2.5")}>
                  {column.cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
