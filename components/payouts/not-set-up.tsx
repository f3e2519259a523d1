import { Card, EmptyState, Mono, Page } from "@/components/ui";
import { Landmark } from "lucide-react";
import type { ReactNode } from "react";

export function NotSetUp(): ReactNode {
  return (
    <Page title="Payouts">
      <Card>
        <EmptyState icon={Landmark} title="Payouts are not set up">
          Supplier invoices are paid through Airwallex. Set <Mono>AWX_CLIENT_ID</Mono> and <Mono>AWX_API_KEY</Mono>,
          restart, and check them with <Mono>tripwire doctor</Mono>. Until then no invoice is paid.
        </EmptyState>
      </Card>
    </Page>
  );
}
