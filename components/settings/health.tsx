"use client";

import { ActionButton } from "@/components/actions";
import { Badge, Card, Mono } from "@/components/ui";
import type { HealthCheck } from "@/lib/system/health";
import { type ReactNode, useState } from "react";

const STATES = {
  ok: { label: "Fine", tone: "good" },
  warn: { label: "Look", tone: "warn" },
  fail: { label: "Failing", tone: "bad" },
} as const;

export function Health(): ReactNode {
  const [checks, setChecks] = useState<HealthCheck[]>();
  const show = (reply: { checks: HealthCheck[] }): void => setChecks(reply.checks);
  return (
    <Card title="Health" actions={<ActionButton label="Run checks" size="sm" path="/api/doctor" done={show} />}>
      <div aria-live="polite" className="space-y-3">
        {!checks && (
          <p className="text-muted">
            Asks each service whether it is ready, as <Mono>tripwire doctor</Mono> does. It pays nothing and buys no
            check.
          </p>
        )}
        {checks?.map(({ name, state, detail, fix }, index) => (
          <div key={index} className="grid grid-cols-[3.5rem_minmax(0,1fr)] items-baseline gap-x-3">
            <span>
              <Badge {...STATES[state]} />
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
