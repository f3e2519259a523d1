"use client";

import { Button } from "@/components/ui";
import { Plus, X } from "lucide-react";
import { type MouseEvent, type ReactNode, useContext, useState } from "react";
import { flushSync } from "react-dom";
import { Scope } from "./scope";
import { valueAt } from "./values";

interface RowsProps {
  name: string;
  /** What one row is, such as "budget". */
  noun: string;
  /** What a new row starts with. */
  blank?: object;
  /** One row's fields, named from the row. */
  children: ReactNode;
}

/** A list in a form, which the owner can add to and take from. */
export function Rows({ name, noun, blank = {}, children }: RowsProps): ReactNode {
  const scope = useContext(Scope);
  const [rows, setRows] = useState(() =>
    ((valueAt(scope.initial, name) ?? []) as object[]).map((initial, key) => ({ key, initial })),
  );
  const listOf = (event: MouseEvent): Element | null => event.currentTarget.closest("[data-rows]");

  function add(event: MouseEvent): void {
    flushSync(() => setRows([...rows, { key: (rows.at(-1)?.key ?? -1) + 1, initial: blank }]));
    listOf(event)?.children[rows.length]?.querySelector<HTMLElement>("[data-kind]")?.focus();
  }
  function remove(event: MouseEvent, index: number): void {
    listOf(event)?.querySelector<HTMLElement>(":scope > button")?.focus();
    setRows(rows.toSpliced(index, 1));
    // Problems are kept by position, and the rows below have moved.
    scope.clearProblems?.();
  }

  return (
    <div data-rows className="space-y-3">
      {rows.map(({ key, initial }, index) => (
        <div key={key} role="group" aria-label={`${noun} ${index + 1}`} className="flex gap-2 border-b pb-3">
          <div className="grid min-w-0 flex-1 items-start gap-3 sm:grid-cols-2 lg:grid-cols-5">
            <Scope value={{ ...scope, prefix: `${scope.prefix}${name}.${index}.`, initial }}>{children}</Scope>
          </div>
          <Button
            variant="ghost"
            className="mt-6"
            aria-label={`Remove ${noun} ${index + 1}`}
            onClick={(event) => remove(event, index)}
          >
            <X aria-hidden />
          </Button>
        </div>
      ))}
      <Button size="sm" onClick={add}>
        <Plus aria-hidden /> Add {noun}
      </Button>
    </div>
  );
}
