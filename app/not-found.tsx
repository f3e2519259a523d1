import { Logo } from "@/components/shell/logo";
import { EmptyState, LinkButton } from "@/components/ui";
import { SearchX } from "lucide-react";
import type { ReactNode } from "react";

export default function NotFound(): ReactNode {
  return (
    <main className="grid min-h-dvh place-content-center justify-items-center">
      <h1>
        <Logo />
      </h1>
      <EmptyState
        icon={SearchX}
        title="There is no such page"
        action={<LinkButton href="/">Go to Overview</LinkButton>}
      >
        Check the address for a typing mistake.
      </EmptyState>
    </main>
  );
}
