import { TextLink } from "@/components/ui/navigation/link";
import clsx from "clsx";
import { type ReactNode, useId } from "react";

interface CardProps {
  title?: ReactNode;
  description?: ReactNode;
  actions?: ReactNode;
  /** The page that holds all of which this shows a part. */
  seeAll?: string;
  /** No padding, for a table or list that runs edge to edge. */
  flush?: boolean;
  id?: string;
  className?: string;
  children: ReactNode;
}

export function Card({ title, description, actions, seeAll, flush, id, className, children }: CardProps): ReactNode {
  const headingId = useId();
  return (
    <section
      id={id}
      aria-labelledby={title ? headingId : undefined}
      className={clsx("min-w-0 overflow-clip rounded-xl border bg-surface shadow-card", className)}
    >
      {title && (
        <div
          className={clsx(
            "flex flex-wrap items-start justify-between gap-x-4 gap-y-2 gutter pt-4",
            flush && "border-b pb-3",
          )}
        >
          <div className={clsx("min-w-0 grow", description ? "basis-48" : "basis-24")}>
            <h2 id={headingId} className="text-[0.9375rem] leading-6 font-semibold">
              {title}
            </h2>
            {description && <p className="note">{description}</p>}
          </div>
          <div className="flex flex-wrap items-center gap-3 empty:hidden print:hidden">
            {seeAll && (
              <TextLink href={seeAll} className="flex tap items-center link">
                See all
              </TextLink>
            )}
            {actions}
          </div>
        </div>
      )}
      <div className={clsx(!flush && "space-y-4 gutter py-4")}>{children}</div>
    </section>
  );
}
