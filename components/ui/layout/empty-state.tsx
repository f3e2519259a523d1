import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

interface EmptyStateProps {
  icon?: LucideIcon;
  title: string;
  /** The one next step. */
  action?: ReactNode;
  children?: ReactNode;
}

export function EmptyState({ icon: Icon, title, action, children }: EmptyStateProps): ReactNode {
  return (
    <div className="mx-auto flex max-w-md flex-col items-center px-4 py-9 text-center">
      {Icon && <Icon className="mb-3 size-9 rounded-lg bg-sunken p-2 text-muted" aria-hidden />}
      <p className="font-medium">{title}</p>
      {children && <p className="mt-1 max-w-full text-muted">{children}</p>}
      {action && <div className="mt-4">{action}</div>}
    </div>
  );
}
