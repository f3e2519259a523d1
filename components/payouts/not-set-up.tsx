import { Landmark } from "lucide-react";
import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";
import { Mono } from "@/components/ui/code";
import { EmptyState } from "@/components/ui/empty-state";
import { Page } from "@/components/ui/page";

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
