import { SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { LinkButton } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Page } from "@/components/ui/page";

export default function NotFound(): ReactNode {
  return (
    <Page title="Not found">
      <Card>
        <EmptyState
          icon={SearchX}
          title="Tripwire has no such record"
          action={<LinkButton href="/payments">Search payments</LinkButton>}
        >
          The link may be cut short, or belong to another Tripwire.
        </EmptyState>
      </Card>
    </Page>
  );
}
