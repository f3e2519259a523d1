import { Plus, X } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";

interface RowsProps<Row> {
  /** What one row is, such as "budget". */
  noun: string;
  rows: Row[];
  blank: Row;
  onChange(rows: Row[]): void;
  children(row: Row, change: (fields: Partial<Row>) => void): ReactNode;
}

/** A list that the owner can add to and take from. */
export function Rows<Row>({ noun, rows, blank, onChange, children }: RowsProps<Row>): ReactNode {
  return (
    <div className="space-y-3">
      {rows.map((row, index) => (
        <div key={index} role="group" aria-label={`${noun} ${index + 1}`} className="flex gap-2 border-b pb-3">
          <div className="grid min-w-0 flex-1 items-start gap-3 sm:grid-cols-2 lg:grid-cols-5">
            {children(row, (fields) => onChange(rows.with(index, { ...row, ...fields })))}
          </div>
          <Button
            variant="ghost"
            className="mt-6"
            aria-label={`Remove ${noun} ${index + 1}`}
            onClick={() => onChange(rows.toSpliced(index, 1))}
          >
            <X aria-hidden />
          </Button>
        </div>
      ))}
      <Button size="sm" onClick={() => onChange([...rows, blank])}>
        <Plus aria-hidden /> Add {noun}
      </Button>
    </div>
  );
}
