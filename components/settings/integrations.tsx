import type { ReactNode } from "react";
import { TIER_LABELS } from "@/components/receipt/tier-labels";
import { Badge, Card, MockLabel, Mono } from "@/components/ui";
import type { Ports } from "@/lib/payments/engine";
import type { Integration } from "@/lib/payments/ports";

interface Slot {
  role: string;
  integration: Integration | undefined;
  /** What happens while nothing is connected. */
  otherwise: string;
  setting: string;
}

function slotsOf(ports: Ports, live: boolean): Slot[] {
  const toOwner = "Payments that need it come to you";
  const dashboard: Integration = { name: "This dashboard", mode: live ? "live" : "mock" };
  return [
    { role: "Payment rail", integration: ports.rail, otherwise: "No purchase can be paid", setting: "TRIPWIRE_RAIL" },
    { role: TIER_LABELS[1], integration: ports.checker, otherwise: toOwner, setting: "SERV_API_KEY" },
    { role: TIER_LABELS[2], integration: ports.panel, otherwise: toOwner, setting: "REPPO_API_KEY" },
    { role: "Your approval", integration: ports.stepUp ?? dashboard, otherwise: "", setting: "TRIPWIRE_RAIL" },
    {
      role: "Payee directory",
      integration: ports.directory,
      otherwise: "New payees are not looked up",
      setting: "KITE_MODE",
    },
    {
      role: "Bank transfers",
      integration: ports.invoiceRail,
      otherwise: "No invoice can be paid",
      setting: "AWX_API_KEY",
    },
  ];
}

export function Integrations({ ports, live }: { ports: Ports; live: boolean }): ReactNode {
  return (
    <Card
      title="Integrations"
      description={
        <>
          Set in <Mono>.env</Mono>, and read when Tripwire starts.
        </>
      }
      flush
    >
      <ul className="divide-y">
        {slotsOf(ports, live).map(({ role, integration, otherwise, setting }) => (
          <li key={role} className="flex items-center gap-4 gutter py-2.5">
            <div className="grid min-w-0 grow items-baseline gap-x-4 md:grid-cols-[10rem_1fr_auto]">
              <span className="font-medium">{role}</span>
              <span className="text-muted">{integration?.name ?? otherwise}</span>
              {integration?.mode !== "live" && (
                <span className="text-xs text-muted">
                  Set <Mono>{setting}</Mono>
                </span>
              )}
            </div>
            <div className="w-20 shrink-0 text-right">
              {!integration ? (
                <Badge label="Not set up" />
              ) : integration.mode === "mock" ? (
                <MockLabel mode="mock" />
              ) : (
                <Badge label="Live" tone="good" />
              )}
            </div>
          </li>
        ))}
      </ul>
    </Card>
  );
}
