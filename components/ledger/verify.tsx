"use client";

import { ShieldCheck } from "lucide-react";
import Link from "next/link";
import { type ReactNode, useState } from "react";
import { callApi } from "@/components/api";
import { Button } from "@/components/ui/button";
import { Mono } from "@/components/ui/code";
import { plural } from "@/components/ui/format";
import { Notice } from "@/components/ui/notice";
import { useAction } from "@/components/ui/use-action";

interface Verdict {
  ok: boolean;
  events: number;
  brokenAt?: number;
  problem?: string;
}

/** Verifying reads the whole record, so it runs when asked and never on a refresh. */
export function Verify({ summary }: { summary: string }): ReactNode {
  const [verdict, setVerdict] = useState<Verdict>();
  const { run, pending, error } = useAction();
  async function verify(): Promise<void> {
    setVerdict(undefined);
    setVerdict(await callApi<Verdict>("GET", "/api/ledger/verify"));
  }
  const actions = (
    <Button pending={pending} onClick={() => run(verify)}>
      {!pending && <ShieldCheck aria-hidden />} Verify
    </Button>
  );
  if (error)
    return (
      <Notice tone="warn" title="It could not be verified" actions={actions}>
        {error}
      </Notice>
    );
  if (!verdict)
    return (
      <Notice title={summary} actions={actions}>
        Verifying checks every link, and every table against the events.
      </Notice>
    );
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
        <Link className="link" href={`/ledger?cursor=${verdict.brokenAt + 1}`}>
          See event {verdict.brokenAt}.
        </Link>
      )}{" "}
      Halt payments, then run <Mono>tripwire ledger verify</Mono> for the full report.
    </Notice>
  );
}
