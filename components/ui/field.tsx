import clsx from "clsx";
import type { ComponentProps, ReactNode } from "react";

const CONTROL =
  // Under 16px, a phone zooms the page when the control takes focus.
  "w-full min-w-0 rounded-lg border border-line-strong bg-surface px-2.5 text-base font-normal text-ink placeholder:text-muted focus-visible:-outline-offset-1 disabled:opacity-60 sm:text-sm";

interface FieldProps {
  label: string;
  hint?: ReactNode;
  error?: string;
  className?: string;
  /** One `Input`, `Select` or `Textarea`. */
  children: ReactNode;
}

export function Field({ label, hint, error, className, children }: FieldProps): ReactNode {
  return (
    <div className={clsx("min-w-0", className)}>
      <label className="flex flex-col gap-1">
        <span className="text-[0.8125rem] font-medium">{label}</span>
        {children}
      </label>
      {hint && <p className="mt-1 text-xs text-muted">{hint}</p>}
      {error && (
        <p role="alert" className="mt-1 text-xs text-bad">
          {error}
        </p>
      )}
    </div>
  );
}

export function Input({ className, ...rest }: ComponentProps<"input">): ReactNode {
  return <input className={clsx(CONTROL, "h-9", className)} {...rest} />;
}

export function Select({ className, ...rest }: ComponentProps<"select">): ReactNode {
  return <select className={clsx(CONTROL, "h-9", className)} {...rest} />;
}

export function Textarea({ className, ...rest }: ComponentProps<"textarea">): ReactNode {
  return <textarea dir="auto" rows={4} className={clsx(CONTROL, "py-2", className)} {...rest} />;
}

export function Checkbox({ children, ...rest }: ComponentProps<"input">): ReactNode {
  return (
    <label className="flex items-start gap-2">
      <input type="checkbox" className="mt-0.5 size-4 shrink-0" {...rest} />
      <span className="min-w-0">{children}</span>
    </label>
  );
}
