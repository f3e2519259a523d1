"use client";

import { Button, LinkButton, type Query } from "@/components/ui";
import { Search, SlidersHorizontal } from "lucide-react";
import NextForm from "next/form";
import { type ReactNode, useState } from "react";
import { CONTROL } from "./field";
import { Scope } from "./scope";

interface SearchFormProps {
  path: string;
  label: string;
  placeholder?: string;
  /** The page's parameters. The box sets `q`. */
  query: Query;
  /** Some of the filters are set. */
  narrowed?: boolean;
  className?: string;
  /** `Field`s that filter further. */
  children?: ReactNode;
}

/** A plain GET form, so that every view has an address. */
export function SearchForm(props: SearchFormProps): ReactNode {
  const { path, label, placeholder = label, query, narrowed = false, className, children } = props;
  const [open, setOpen] = useState(narrowed);
  return (
    <NextForm action={path} prefetch={false} role="search" className={className}>
      <div className="flex gap-2">
        <div className="relative flex grow items-center">
          <Search className="absolute left-2.5 size-4 text-muted" aria-hidden />
          <input
            type="search"
            name="q"
            dir="auto"
            aria-label={label}
            placeholder={placeholder}
            defaultValue={query.q}
            maxLength={200}
            className={`${CONTROL} h-9 pl-8`}
          />
        </div>
        {children && (
          <Button aria-expanded={open} onClick={() => setOpen(!open)}>
            <SlidersHorizontal aria-hidden /> Filters
          </Button>
        )}
      </div>
      {/* Hidden and not removed, so that a search keeps them. */}
      <div hidden={!open} className="mt-3 grid grid-cols-2 items-start gap-3 md:grid-cols-[repeat(4,1fr)_auto]">
        <Scope value={{ prefix: "", initial: query, problems: {} }}>{children}</Scope>
        <div className="flex gap-2 max-md:col-span-2 md:mt-5.5">
          <Button type="submit" variant="primary">
            Apply
          </Button>
          {narrowed && (
            <LinkButton variant="ghost" href={path}>
              Clear
            </LinkButton>
          )}
        </div>
      </div>
    </NextForm>
  );
}
