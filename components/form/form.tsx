"use client";

import { ApiError, type Call, type Done, type Trigger, callApi, toastError, useAction } from "@/components/actions";
import { Button, type Confirmation, DialogActions, Notice, openDialog, useDialog } from "@/components/ui";
import { messageOf } from "@/lib/core/errors";
import type { Currency } from "@/lib/core/money/currency";
import clsx from "clsx";
import { type FormEvent, type ReactNode, useRef, useState } from "react";
import { problemsFrom } from "./problems";
import { Scope } from "./scope";
import { unknownAgents } from "./unknown-agents";
import { type Entry, type Problems, readValues } from "./values";

type Control = HTMLInputElement;

interface FormProps<Values, Reply> extends Partial<Omit<Call, "signal">> {
  /** Labels the button that sends it. */
  submit: string;
  initial?: object;
  /** The request, where it is not simply the fields' values and `body`. */
  toBody?(values: Values): object;
  /** In place of `path`, for more than one call. */
  send?(values: Values): Promise<Reply>;
  /** Problems that no single field can see. */
  check?(values: Values): Problems;
  /** Where in the form a step-by-step path of the request is, if `toBody` moved it. */
  placeOf?(steps: string[], values: Values): string[];
  confirm?(values: Values): Confirmation | undefined;
  done?: Done<Reply>;
  /** For a form that only asks: the reply, shown below it until the next edit. */
  show?(reply: Reply): ReactNode;
  /** Empties the fields after a success. */
  resets?: boolean;
  /** Goes beside the button. */
  aside?: ReactNode;
  /** Keeps the button of a long form in view. */
  sticky?: boolean;
  children?: ReactNode;
}

class Doubted extends Error {
  constructor(readonly problems: Problems) {
    super("Nothing was sent: the form names an agent that does not exist.");
  }
}

function controlsOf(form: HTMLFormElement | null): Control[] {
  return [...(form?.querySelectorAll<Control>("[data-kind]:enabled") ?? [])];
}

function entryOf({ name, labels, dataset, required, value, type, checked, form }: Control): Entry {
  const chosen = form?.elements.namedItem(dataset.currencyField ?? "") as Control | null;
  const { kind = "text", currency = (chosen?.value ?? "USD") as Currency } = dataset as Partial<Entry>;
  const text = type === "checkbox" && !checked ? "" : value;
  return { name, label: labels?.[0]?.textContent ?? name, kind, currency, required, text };
}

/**
 * Sends the values of the `Field`s inside it. What is wrong is shown beside its field, and what was typed stays.
 * With only a path, a body and a `done` from a "use client" file, a server component can render it.
 */
export function Form<Values extends object, Reply>(props: FormProps<Values, Reply>): ReactNode {
  const { method, path = "", body, toBody, send, check, placeOf, confirm, done, show } = props;
  const form = useRef<HTMLFormElement>(null);
  const [problems, setProblems] = useState<Problems>({});
  const [answer, setAnswer] = useState<ReactNode>();
  const doubted = useRef(new Set<string>());
  const { run, pending } = useAction();
  const inDialog = useDialog() !== undefined;

  function refuse(found: Problems): void {
    setProblems(found);
    const first = controlsOf(form.current).find(({ name }) => found[name]);
    first?.closest("details")?.setAttribute("open", "");
    first?.focus();
  }

  function onSubmit(event: FormEvent): void {
    event.preventDefault();
    if (pending) return;
    const entries = controlsOf(form.current).map(entryOf);
    const read = readValues(entries);
    const values = read.values as Values;
    const found = Object.keys(read.problems).length > 0 ? read.problems : (check?.(values) ?? {});
    setAnswer(undefined);
    refuse(found);
    if (Object.keys(found).length > 0) return;

    async function post(): Promise<Reply> {
      const doubts = await unknownAgents(controlsOf(form.current), doubted.current);
      if (Object.keys(doubts).length > 0) throw new Doubted(doubts);
      const reply = await (send?.(values) ??
        callApi<Reply>({ method, path, body: { ...(toBody?.(values) ?? values), ...body } }));
      if (props.resets) form.current?.reset();
      setAnswer(show?.(reply));
      return reply;
    }
    function onError(error: unknown): void {
      // Its dialog may have been closed while the call was on its way.
      if (!form.current) return toastError(error);
      if (error instanceof Doubted) return refuse(error.problems);
      const issues = error instanceof ApiError ? error.issues : [];
      if (issues.length === 0) return refuse({ "": messageOf(error) });
      refuse(problemsFrom(issues, entries, placeOf && ((steps) => placeOf(steps, values))));
    }
    run({ send: post, confirm: confirm?.(values), done }, onError);
  }

  function onChange({ target }: FormEvent): void {
    const { name } = target as Control;
    if (problems[name]) setProblems({ ...problems, [name]: undefined });
    setAnswer(undefined);
  }

  const button = (
    <Button type="submit" variant={show ? "secondary" : "primary"} pending={pending}>
      {props.submit}
    </Button>
  );
  return (
    // A GET would put a secret in the address, were the form sent before React has taken it over.
    <form ref={form} method="post" noValidate onSubmit={onSubmit} onChange={onChange} className="space-y-4">
      <Scope value={{ prefix: "", initial: props.initial, problems, clearProblems: () => setProblems({}) }}>
        {props.children}
      </Scope>
      <div
        className={clsx("space-y-3", props.sticky && "sticky bottom-3 rounded-xl border bg-surface p-3 shadow-float")}
      >
        {problems[""] && <Notice tone="bad">{problems[""]}</Notice>}
        {inDialog ? (
          <DialogActions>{button}</DialogActions>
        ) : (
          <div className="flex flex-wrap items-center gap-2">
            {button}
            {props.aside}
          </div>
        )}
        {answer}
      </div>
    </form>
  );
}

interface FormButtonProps<Values, Reply> extends Trigger, FormProps<Values, Reply> {
  label: string;
  /** Its name or label, unless given. */
  title?: string;
  /** What sending it does. */
  about?: ReactNode;
}

/** A button that opens a form in a dialog. */
export function FormButton<Values extends object, Reply>(props: FormButtonProps<Values, Reply>): ReactNode {
  const { label, icon, name, variant, size, title = name ?? label, about, ...form } = props;
  const content = (
    <>
      {about && <p className="text-muted">{about}</p>}
      <Form {...form} />
    </>
  );
  return (
    <Button variant={variant} size={size} aria-label={name} onClick={() => openDialog({ title, content })}>
      {icon} {label}
    </Button>
  );
}
