"use client";

import { Search, SlidersHorizontal } from "lucide-react";
import Form from "next/form";
import { type ReactNode, useState } from "react";
import { Button, LinkButton } from "@/components/ui/button";
import { Field, Input } from "@/components/ui/field";

const FIELDS = [
  { name: "agent", label: "Agent", type: "text" },
  { name: "payee", label: "Payee", type: "text" },
  { name: "from", label: "From (UTC)", type: "date" },
  { name: "to", label: "To (UTC)", type: "date" },
];

/** A plain GET form, so that every view has an address. */
export function Filters({ query }: { query: Record<string, string | undefined> }): ReactNode {
  const narrowed = FIELDS.some(({ name }) => query[name]);
  const [open, setOpen] = useState(narrowed);
  return (
    <Form action="/payments" prefetch={false} role="search" className="border-b px-4 py-3 sm:px-5">
      {query.status && <input type="hidden" name="status" value={query.status} />}
      <div className="flex gap-2">
        <div className="relative grow">
          <Search className="absolute top-2.5 left-2.5 size-4 text-muted" aria-hidden />
          <Input
            type="search"
            name="q"
            dir="auto"
            aria-label="Search payments"
            placeholder="Payee, purpose or id"
            defaultValue={query.q}
            maxLength={200}
            className="pl-8"
          />
        </div>
        <Button aria-expanded={open} onClick={() => setOpen(!open)}>
          <SlidersHorizontal aria-hidden /> Filters
        </Button>
      </div>
      {open && (
        <div className="mt-3 grid grid-cols-2 items-end gap-3 md:grid-cols-[repeat(4,1fr)_auto]">
          {FIELDS.map(({ name, label, type }) => (
            <Field key={name} label={label}>
              <Input name={name} type={type} defaultValue={query[name]} autoCapitalize="none" />
            </Field>
          ))}
          <div className="flex gap-2 max-md:col-span-2">
            <Button type="submit" variant="primary">
              Apply
            </Button>
            {narrowed && (
              <LinkButton variant="ghost" href="/payments">
                Clear
              </LinkButton>
            )}
          </div>
        </div>
      )}
    </Form>
  );
}
