"use client";

import type { Currency } from "@/lib/core/money/currency";
import clsx from "clsx";
import { type ComponentProps, type ReactNode, useContext, useId, useState } from "react";
import { Scope } from "./scope";
import { type Source, Suggestions } from "./suggestions";
import { type Kind, textOf, valueAt } from "./values";

export const CONTROL =
  // Under 16px, a phone zooms the page when the control takes focus.
  "tap w-full min-w-0 scroll-my-32 rounded-lg border border-line-strong bg-surface px-2.5 text-base text-ink placeholder:text-muted focus-visible:-outline-offset-1 disabled:opacity-60 aria-invalid:border-bad sm:text-sm";

const NUMERIC: Kind[] = ["usd", "money", "number"];

type Native = ComponentProps<"input"> & ComponentProps<"select"> & ComponentProps<"textarea">;

interface FieldProps extends Omit<Native, "ref" | "defaultValue" | "onChange"> {
  onChange?(event: { target: { value: string } }): void;
  /** Its place in the request, with dots between the steps. */
  name: string;
  label: string;
  hint?: ReactNode;
  kind?: Kind;
  currency?: Currency;
  /** In place of `currency`: the field beside it in which one is chosen. */
  currencyField?: string;
  /** Makes it a choice among these values, or these labels by value. `rows` makes it a box of several lines. */
  options?: readonly string[] | Record<string, string>;
  suggest?: Source;
  /** It names an agent that should exist, so an unknown one is asked about before the form is sent. */
  knownAgent?: boolean;
  /** For an id, an address or a pattern, which a phone must not correct. */
  code?: boolean;
}

/** A field's full name, its problem, and its first value, which a live refresh or a moved row must not change. */
function useField(name: string): { path: string; problem?: string; initial: unknown } {
  const scope = useContext(Scope);
  const [initial] = useState(() => valueAt(scope.initial, name));
  return { path: scope.prefix + name, problem: scope.problems[scope.prefix + name], initial };
}

export function Field(props: FieldProps): ReactNode {
  const {
    name,
    label,
    hint,
    kind = "text",
    currency,
    currencyField,
    options,
    suggest,
    knownAgent,
    code,
    className,
    ...native
  } = props;
  const { path, problem, initial } = useField(name);
  const [typed, setTyped] = useState<string>();
  const id = useId();
  const startsAs = initial === undefined ? undefined : textOf(initial, kind, native.rows !== undefined);
  const control = {
    id,
    name: path,
    defaultValue: startsAs,
    "data-kind": kind,
    "data-known-agent": knownAgent,
    "data-currency": currency,
    "data-currency-field": currencyField && path.replace(/[^.]*$/, currencyField),
    "aria-invalid": problem !== undefined,
    "aria-describedby": `${id}-about`,
    ...((code || suggest) && { autoCapitalize: "none", autoCorrect: "off", spellCheck: false }),
    className: clsx(CONTROL, native.rows ? "py-2" : "h-9", code && "font-mono"),
    ...native,
  };
  const watch = ({ currentTarget }: { currentTarget: HTMLInputElement }): void => setTyped(currentTarget.value);
  const suggesting = suggest && { list: `${id}-list`, autoComplete: "off", onFocus: watch, onInput: watch };
  const choices = Array.isArray(options) ? options.map((value) => [value, value]) : Object.entries(options ?? {});
  return (
    <div className={clsx("flex min-w-0 flex-col gap-1", className)}>
      <label htmlFor={id} className="text-small font-medium">
        {label}
      </label>
      {options ? (
        <select {...control}>
          {choices.map(([value, text]) => (
            <option key={value} value={value}>
              {text}
            </option>
          ))}
        </select>
      ) : native.rows ? (
        <textarea dir="auto" {...control} />
      ) : (
        <input dir="auto" inputMode={NUMERIC.includes(kind) ? "decimal" : undefined} {...suggesting} {...control} />
      )}
      {suggest && <Suggestions id={`${id}-list`} source={suggest} typed={typed} several={kind === "words"} />}
      <div id={`${id}-about`} className="space-y-1 text-xs text-muted empty:hidden">
        {problem && (
          <p role="alert" className="font-medium text-bad">
            {problem}
          </p>
        )}
        {hint && <p>{hint}</p>}
      </div>
    </div>
  );
}

export function Checkbox({
  name = "",
  label,
  className,
  ...native
}: ComponentProps<"input"> & { label: ReactNode }): ReactNode {
  const { path, problem, initial } = useField(name);
  const start = native.checked === undefined && { defaultChecked: initial === true };
  return (
    <label className={clsx("flex tap items-center gap-2", className)}>
      <input type="checkbox" name={path} data-kind="checkbox" className="size-4 shrink-0" {...start} {...native} />
      <span className="min-w-0">
        {label} {problem && <span className="block text-xs font-medium text-bad">{problem}</span>}
      </span>
    </label>
  );
}
