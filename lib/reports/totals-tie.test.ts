import { parse } from "csv-parse/sync";
import fc from "fast-check";
import { expect, test } from "vitest";
import { bookedHistories, playWithBooks } from "@/e2e/support/booked-history";
import { priced, recordingNotifier, scriptedRail } from "@/e2e/support/ports";
import { testRuntime } from "@/e2e/support/runtime";
import { usd } from "@/lib/core/money/usd";
import { spanOf } from "@/lib/core/time";
import { amountOf } from "@/lib/payments/amounts";
import { halt } from "@/lib/safety/halt";
import { csvName, receiptsCsv } from "./csv";
import { readDailySpend, readFigures } from "./overview";
import { readPaidLines, readStatement } from "./statement";

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

test("the Overview, the Statement's totals and lines, and the CSV agree with the rails' own books", async () => {
  const met = new Set<string>();
  const agree = fc.asyncProperty(bookedHistories, async (history) => {
    const { runtime, lines } = await playWithBooks(history);
    const db = runtime.db.read;
    const months = new Set(lines.map(({ month }) => month));
    if (months.size > 1) met.add("month's end");
    for (const startsAt of months) {
      const month = spanOf("month", startsAt);
      const books = lines.filter((line) => line.month === startsAt);
      const text = await new Response(receiptsCsv(db, { from: month.startsAt, to: month.endsAt }, "viewer")).text();
      const csv = parse<Record<string, string>>(text, { columns: true, bom: true });
      const column = (name: string) => sum(csv.map((row) => usd(Number(row[name]))));
      const [overview, statement] = [await readFigures(db, month), await readStatement(db, month)];
      const chart = await readDailySpend(db, "payee", month);

      const paid = {
        overview: overview.paid.micros,
        chart: sum(chart.series.flatMap(({ values }) => values)),
        lines: sum((await readPaidLines(db, month)).map(amountOf)),
        byAgent: statement.byAgent.total.micros,
        byPayee: sum(statement.byPayee.top.map(({ micros }) => micros)),
        byCategory: statement.byCategory.total.micros,
        csv: column("paid_usd"),
      };
      for (const [where, micros] of Object.entries(paid))
        expect(micros, where).toBe(sum(books.map((line) => line.received)));

      const stopped = sum(books.filter(({ refused }) => refused).map(({ price }) => price));
      expect([overview.stopped.total.micros, statement.stopped.micros, column("stopped_usd")]).toEqual(
        Array(3).fill(stopped),
      );

      const refunded = sum(books.map((line) => line.refunded));
      expect([statement.refundedMicros, column("refunded_usd")]).toEqual([refunded, refunded]);
      expect(column("returned_usd")).toBe(
        sum(books.filter(({ bank }) => bank === "returned").map(({ price }) => price)),
      );

      const waiting = new Set(csv.filter(({ status }) => status?.startsWith("pending")).map(({ id }) => id));
      const open = books.filter(({ id, inDoubt, bank = "paid" }) => inDoubt || bank !== "paid" || waiting.has(id));
      const { micros, oldest } = statement.unresolved;
      expect([micros, sum(oldest.map(amountOf)), column("unresolved_usd")]).toEqual(
        Array(3).fill(sum(open.map(({ price }) => price))),
      );

      for (const row of csv) for (const [name, cell] of Object.entries(row)) if (cell) met.add(name).add(cell);
    }
  });
  await fc.assert(agree, { seed: 21, numRuns: 6, endOnFailure: true });
  const wanted = [
    "returned_usd",
    "refunded_usd",
    "halted",
    "payment_unknown",
    "payment_failed",
    "declined",
    "month's end",
  ];
  expect(wanted.filter((kind) => !met.has(kind))).toEqual([]);
});

test("an unconfirmed payment is for its quote everywhere, and a request put off by a halt is not stopped", async () => {
  const { rail } = scriptedRail({ quote: () => priced(2.5), send: () => ({ state: "unknown" }) });
  const { alerts, notifier } = recordingNotifier();
  const { runtime, pay, settle, clock } = await testRuntime({ ports: { rail, notifier } });
  const { amountUsd, amounts } = await pay({ amountUsd: 3, url: "https://searchapi.example/" });
  expect([amountUsd, amounts]).toEqual([2.5, { requestedUsd: 3, quotedUsd: 2.5, unresolvedUsd: 2.5 }]);
  await settle();
  expect(alerts.find(({ kind }) => kind === "unconfirmed")).toMatchObject({ fields: { amountUsd: 2.5 } });

  await halt(runtime, "owner");
  for (let tries = 0; tries < 3; tries++) await pay({ amountUsd: 20, requestKey: "same" });
  expect((await readFigures(runtime.db.read, spanOf("day", clock.now()))).stopped.total).toEqual({
    micros: 0,
    count: 0,
  });
});

test("an export is named for what it holds", () => {
  const [march, april, now] = ["2027-03-01", "2027-04-01", "2027-05-09"].map(Date.parse) as [number, number, number];
  expect([{ from: march, to: april }, { from: april }, {}].map((filter) => csvName(filter, now))).toEqual([
    "tripwire-payments-2027-03.csv",
    "tripwire-payments-2027-04-01-to-2027-05-09.csv",
    "tripwire-payments-to-2027-05-09.csv",
  ]);
});
