"use client";

import { callApi } from "@/components/actions";
import { Button, Meter, Notice, formatPercent, plural } from "@/components/ui";
import { messageOf } from "@/lib/core/errors";
import type { BacktestReport } from "@/lib/reports/backtest/report";
import { type ReactNode, useEffect, useState } from "react";
import { BacktestResult } from "./backtest-result";

interface BacktestPanelProps {
  path: string;
  empty: string;
  /** Asks again whenever this changes. */
  revision?: number;
}

/** The server works only while it is asked, so leaving the page ends the work. */
export function BacktestPanel({ path, empty, revision }: BacktestPanelProps): ReactNode {
  const [report, setReport] = useState<BacktestReport>();
  const [error, setError] = useState<string>();
  useEffect(() => {
    if (error) return;
    let wanted = true;
    async function follow(): Promise<void> {
      for (let done = false; wanted && !done;) {
        const next = await callApi<BacktestReport>({ method: "GET", path });
        setReport(next);
        done = next.done;
      }
    }
    follow().catch((cause: unknown) => wanted && setError(messageOf(cause)));
    return () => void (wanted = false);
  }, [path, revision, error]);

  if (error) {
    const retry = (
      <Button size="sm" onClick={() => setError(undefined)}>
        Try again
      </Button>
    );
    return (
      <Notice tone="bad" actions={retry}>
        {error}
      </Notice>
    );
  }
  if (report?.done)
    return report.payments > 0 ? <BacktestResult report={report} /> : <p className="text-muted">{empty}</p>;
  return (
    <div className="space-y-2 py-1">
      <Meter label="Backtest progress" value={report?.progress ?? 0} max={1} />
      <p role="status" className="text-muted">
        {report
          ? `${plural(report.payments, "payment")} rerun, ${formatPercent(report.progress)} of your history.`
          : "Rerunning payments…"}
      </p>
    </div>
  );
}
