import { Card, EmptyState, LinkButton, Page } from "@/components/ui";
import { SearchX } from "lucide-react";
import type { ReactNode } from "react";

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
