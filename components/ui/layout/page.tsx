import { ChevronLeft } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";

interface PageProps {
  title: ReactNode;
  description?: ReactNode;
  actions?: ReactNode;
  back?: { href: string; label: string };
  children: ReactNode;
}

/** A page's heading, with its sections evenly spaced below. */
export function Page({ title, description, actions, back, children }: PageProps): ReactNode {
  return (
    <div className="flex flex-col gap-5">
      <header className="flex flex-wrap items-end justify-between gap-x-6 gap-y-3">
        <div className="min-w-0">
          {back && <BackLink {...back} />}
          <h1 className="text-2xl font-semibold tracking-tight">{title}</h1>
          {description && <p className="mt-1 max-w-3xl text-pretty text-muted">{description}</p>}
        </div>
        {actions && <div className="flex flex-wrap items-center gap-2 print:hidden">{actions}</div>}
      </header>
      {children}
    </div>
  );
}

export function BackLink({ href, label }: { href: string; label: string }): ReactNode {
  return (
    <Link href={href} className="mb-1 -ml-1 inline-flex tap items-center text-muted hover:text-ink print:hidden">
      <ChevronLeft className="size-4" aria-hidden />
      {label}
    </Link>
  );
}
