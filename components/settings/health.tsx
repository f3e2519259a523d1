"use client";

import { type ReactNode, useState } from "react";
import { callApi } from "@/components/api";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Mono } from "@/components/ui/code";
import { Notice } from "@/components/ui/notice";
import { useAction } from "@/components/ui/use-action";
import type { HealthCheck } from "@/lib/system/health";

const STATES = {
  ok: { label: "Fine", tone: "good" },
  warn: { label: "Look", tone: "warn" },
  fail: { label: "Failing", tone: "bad" },
} as const;

export function Health(): ReactNode {
  const [checks, setChecks] = useState<HealthCheck[]>();
  const { run, pending, error } = useAction();
  const check = async (): Promise<void> =>
    setChecks((await callApi<{ checks: HealthCheck[] }>("POST", "/api/doctor")).checks);
  return (
    <Card
      title="Health"
      actions={
        <Button size="sm" pending={pending} onClick={() => run(check)}>
          Run checks
        </Button>
      }
    >
      <div aria-live="polite" className="space-y-3">
        {error && <Notice tone="bad">{error}</Notice>}
        {!checks && (
          <p className="text-muted">
            Asks each service whether it is ready, as <Mono>tripwire doctor</Mono> does. It pays nothing and buys no
            check.
          </p>
        )}
        {checks?.map(({ name, state, detail, fix }, index) => (
          <div key={index} className="grid grid-cols-[3.5rem_minmax(0,1fr)] items-baseline gap-x-3">
            <span>
              <Badge tone={STATES[state].tone}>{STATES[state].label}</Badge>
            </span>
            <p>
              <span className="font-medium">{name}</span> <span className="text-muted">{detail}</span>
            </p>
            {fix && (
              <p className="col-start-2">
                <Mono>{fix}</Mono>
              </p>
            )}
          </div>
        ))}
      </div>
    </Card>
  );
}
