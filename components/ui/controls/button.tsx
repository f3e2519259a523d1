import clsx from "clsx";
import { LoaderCircle } from "lucide-react";
import Link from "next/link";
import type { ComponentProps, ReactNode } from "react";

const VARIANTS = {
  primary: "border-ink bg-ink text-surface hover:opacity-85",
  secondary: "border-line-strong bg-surface text-ink shadow-card hover:bg-sunken",
  danger: "border-bad/40 bg-surface text-bad shadow-card hover:bg-bad-soft",
  ghost: "border-transparent text-muted hover:bg-sunken hover:text-ink",
};

const SIZES = {
  sm: "h-8 px-2.5 text-small",
  md: "h-9 px-3.5",
  lg: "h-12 px-4 text-base",
};

export interface ButtonLook {
  variant?: keyof typeof VARIANTS;
  size?: keyof typeof SIZES;
  className?: string;
}

function buttonClass({ variant = "secondary", size = "md", className }: ButtonLook): string {
  return clsx(
    "inline-flex tap shrink-0 items-center justify-center gap-1.5 rounded-lg border font-medium whitespace-nowrap transition-opacity",
    "disabled:opacity-50 aria-busy:opacity-50 [&>svg]:size-4 [&>svg]:shrink-0",
    VARIANTS[variant],
    SIZES[size],
    className,
  );
}

type ButtonProps = ComponentProps<"button"> & ButtonLook & { pending?: boolean };

/** While pending it ignores clicks. It is not disabled, which would cost a keyboard its place on the page. */
export function Button({ variant, size, className, pending, onClick, children, ...rest }: ButtonProps): ReactNode {
  return (
    <button
      type="button"
      aria-disabled={pending}
      aria-busy={pending}
      onClick={pending ? (event) => event.preventDefault() : onClick}
      className={buttonClass({ variant, size, className })}
      {...rest}
    >
      {pending && <LoaderCircle className="animate-spin" aria-hidden />}
      {children}
    </button>
  );
}

type LinkButtonProps = ComponentProps<"a"> & ButtonLook & { href: string };

export function LinkButton({ variant, size, className, ...rest }: LinkButtonProps): ReactNode {
  // The router would fetch a download or an outside address as if it were one of our pages.
  const Anchor = rest.download || rest.target ? "a" : Link;
  return <Anchor className={buttonClass({ variant, size, className })} {...rest} />;
}
