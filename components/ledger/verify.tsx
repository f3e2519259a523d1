"use client";

import { ActionButton, callApi } from "@/components/actions";
import { Mono, Notice, TextLink, plural } from "@/components/ui";
import { ShieldCheck } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Verification } from "@/lib/reports/verify";

/** Verifying reads the whole record, so it runs when asked and never on a refresh. */
export function Verify({ events, hash }: { events: number; hash: string }): ReactNode {
  const [verdict, setVerdict] = useState<Verification>();
  function verify(): Promise<Verification> {
    setVerdict(undefined);
    return callApi({ method: "GET", path: "/api/ledger/verify" });
  }
  const actions = (
    <ActionButton
      label="Verify"
      icon={<ShieldCheck aria-hidden />}
      send={verify}
      done={(found: Verification) => setVerdict(found)}
    />
  );
  if (!verdict)
    return (
      <Notice title={`${plural(events, "event")}, ending in ${hash.slice(0, 12)}.`} actions={actions}>
        Verifying checks every link, and every table against the events.
      </Notice>
    );
  if (verdict.ok && events > verdict.events) {
    return (
      <Notice title={`${plural(events - verdict.events, "event")} not verified yet`} actions={actions}>
        The {plural(verdict.events, "event")} before verified.
      </Notice>
    );
  }
  if (verdict.ok) {
    return (
      <Notice tone="good" title="The ledger is intact" actions={actions}>
        {plural(verdict.events, "event")} checked, and the tables agree with them.
      </Notice>
    );
  }
  return (
    <Notice tone="bad" title="The ledger does not verify" actions={actions}>
      {verdict.problem}{" "}
      {verdict.brokenAt !== undefined && (
        <TextLink href={`/ledger?cursor=${verdict.brokenAt + 1}`}>See event {verdict.brokenAt}.</TextLink>
      )}{" "}
      Halt payments, then run <Mono>tripwire ledger verify</Mono> for the full report.
    </Notice>
  );
}
