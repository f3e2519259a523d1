"use client";

import { ActionButton } from "@/components/actions";
import { From, LinkButton } from "@/components/ui";
import type { ReactNode } from "react";
import type { Offers } from "./powers";
import { whatHappened } from "./what-happened";

export const RESOLVE_WARNINGS = {
  paid: "Do this once the wallet's or bank's own activity shows the charge. The amount stays counted as spent.",
  not_paid:
    "Do this only when the wallet's or bank's own activity shows no charge. The amount is freed, and the agent may buy the same thing again.",
};

export function UnconfirmedActions({ id, offers }: { id: string; offers: Offers }): ReactNode {
  const path = `/api/receipts/${id}`;
  const mark = (answer: keyof typeof RESOLVE_WARNINGS, words: string): ReactNode => (
    <ActionButton
      label={`Mark ${words}`}
      size="sm"
      path={`${path}/resolve`}
      body={{ answer }}
      confirm={{ title: `Mark this payment ${words}?`, description: RESOLVE_WARNINGS[answer], action: `Mark ${words}` }}
      done={whatHappened}
    />
  );
  if (offers.incidentId)
    return (
      <LinkButton size="sm" href={`/payouts/${offers.incidentId}`}>
        Open the payout
      </LinkButton>
    );
  return (
    <div className="flex flex-wrap gap-2">
      {offers.askAgain && <ActionButton label="Ask again" size="sm" path={`${path}/recheck`} done={whatHappened} />}
      {mark("paid", "paid")}
      {offers.notPaid && <From at={offers.notPaid.from}>{mark("not_paid", "not paid")}</From>}
    </div>
  );
}
