"use client";

import type { ReactNode } from "react";
import { ActionButton, FileButton, type Call } from "@/components/actions";
import {
  Badge,
  DialogActions,
  LinkButton,
  Notice,
  TextLink,
  openDialog,
  plural,
  type BadgeLook,
} from "@/components/ui";
import type { DecimalMark, ImportPreview } from "@/lib/payouts/invoices/import/preview";
import type { Imported } from "@/lib/payouts/invoices/import/submit";

const ROW_LOOKS = {
  bad: { label: "Needs fixing", tone: "bad" },
  ready: { label: "Ready", tone: "good" },
  skipped: { label: "Skipped", tone: "neutral" },
} as const;
const RESULT_LOOKS = {
  entered: { label: "Entered", tone: "good" },
  duplicate: { label: "Entered before", tone: "neutral" },
  blocked: { label: "Blocked", tone: "bad" },
  failed: { label: "Not entered", tone: "bad" },
} as const;

interface LineProps {
  title: string;
  look: BadgeLook;
  note?: string;
  paymentId?: string;
}

function Line({ title, look, note, paymentId }: LineProps): ReactNode {
  return (
    <li className="flex items-start justify-between gap-3 py-2">
      <div className="min-w-0 wrap-anywhere">
        <bdi className="font-medium">{title}</bdi>
        <p className="text-xs text-muted">
          <bdi>{note}</bdi> {paymentId && <TextLink href={`/r/${paymentId}`}>Open the receipt</TextLink>}
        </p>
      </div>
      <Badge {...look} />
    </li>
  );
}

function showResults({ results }: { results: Imported[] }): void {
  const entered = results.filter(({ outcome }) => outcome === "entered").length;
  const content = (
    <>
      <p className="text-muted">
        Each one that was entered is paid once it passes the checks, or waits for you on the Payouts page.
      </p>
      <ul className="divide-y">
        {results.map(({ payee, reference, outcome, reason, paymentId }, index) => (
          <Line
            key={index}
            title={`${reference} · ${payee}`}
            look={RESULT_LOOKS[outcome]}
            note={reason}
            paymentId={paymentId}
          />
        ))}
      </ul>
      <LinkButton href="/payouts" variant="primary">
        Go to Payouts
      </LinkButton>
    </>
  );
  openDialog({ title: `${entered} of ${plural(results.length, "invoice")} entered`, content });
}

function previewOf(file: File, mark?: DecimalMark): Call & { done(preview: ImportPreview): void } {
  return {
    path: `/api/payouts/invoices/preview${mark ? `?decimalMark=${mark}` : ""}`,
    body: file,
    done: (preview) => openDialog({ title: `Import ${file.name}`, content: <Preview file={file} preview={preview} /> }),
  };
}

function Preview({ file, preview }: { file: File; preview: ImportPreview }): ReactNode {
  const { columns, rows, ambiguous, invoices, totals } = preview;
  const bad = rows.filter(({ state }) => state === "bad");
  const badFirst = [...bad, ...rows.filter(({ state }) => state !== "bad")];
  const marks = (
    <>
      <ActionButton label="A point: 1,250.00" size="sm" {...previewOf(file, "point")} />
      <ActionButton label="A comma: 1.250,00" size="sm" {...previewOf(file, "comma")} />
    </>
  );
  return (
    <>
      <p className="text-muted">
        Invoice numbers are read from “{columns.reference}”, and amounts from “{columns.amount}”. Nothing has been paid
        yet.
      </p>
      {ambiguous && (
        <Notice tone="warn" title={`${ambiguous} reads two ways`} actions={marks}>
          What does this file put before the decimals?
        </Notice>
      )}
      {!ambiguous && bad.length > 0 && (
        <Notice tone="warn">
          {plural(bad.length, "row")} cannot be paid. Correct the file and import it again: no invoice is paid twice.
        </Notice>
      )}
      <ul aria-label="Rows" className="divide-y">
        {badFirst.map(({ line, supplier, reference, amount, state, ...row }) => (
          <Line
            key={line}
            title={`Line ${line}: ${[supplier, reference, amount].filter(Boolean).join(" · ")}`}
            look={ROW_LOOKS[state]}
            {...row}
          />
        ))}
      </ul>
      <p className="font-medium">
        {invoices.length > 0 ? `To pay: ${totals.join(" and ")}` : "There is nothing to pay."}
      </p>
      <DialogActions>
        {invoices.length > 0 && !ambiguous && (
          <ActionButton
            label={`Pay ${plural(invoices.length, "invoice")}`}
            variant="primary"
            path="/api/payouts/invoices/import"
            body={{ invoices }}
            done={showResults}
          />
        )}
      </DialogActions>
    </>
  );
}

export function ImportInvoices(): ReactNode {
  return <FileButton label="Import invoices" accept=".csv,.tsv,.txt,text/csv" actionFor={previewOf} />;
}
