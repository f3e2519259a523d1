import type { ReactNode } from "react";
import { Checklist } from "@/components/ui";
import type { FirstSteps as Done } from "@/lib/reports/first-steps";

const STEPS = {
  hasRail: { title: "Set up a way to pay", hint: "A wallet for your agents' purchases", href: "/wallet" },
  hasFunds: { title: "Fund the wallet", hint: "Only as much as agents may spend", href: "/wallet" },
  hasPolicy: { title: "Write your policy", hint: "Limits and payees, in plain English", href: "/policy" },
  hasAgent: { title: "Give an agent a key", hint: "Its own key, never your wallet", href: "/agents" },
  hasPaid: { title: "Make a first payment", hint: "Point the agent at Tripwire", href: "/agents" },
  isLive: { title: "Go live", hint: "Set up a rail that moves real money", href: "/settings" },
};

export function FirstSteps({ done }: { done: Done }): ReactNode {
  const steps = Object.fromEntries(Object.entries(STEPS).filter(([name]) => name in done));
  return <Checklist<string> title="Get set up" steps={steps} done={done} />;
}
