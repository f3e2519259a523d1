import { setImmediate as nextTurn } from "node:timers/promises";
import { stringify } from "csv-stringify/sync";
import { isoTime, spanOf } from "@/lib/core/time";
import type { Sql } from "@/lib/db/sql";
import { type Micros, usd, usdDecimal } from "@/lib/core/money/usd";
import { readRefunded } from "@/lib/payments/amounts";
import type { Audience } from "@/lib/payments/receipts/receipt";
import type { Receipt } from "@/lib/payments/receipts/schema";
import { listReceipts, MAX_PAGE, type ReceiptFilter } from "@/lib/payments/receipts/search";
import { readFeesByPayment } from "@/lib/payouts/invoices/value";

const FORMULA = /^[\s\p{Cf}]*[=+\-@＝＋－＠]|^[\t\r\n]/u;
const MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}";
/** A spreadsheet would turn these into a date, a number or a truth value, and lose what was written. */
const CONVERTED = new RegExp(
  `^(?:[\\d.($][\\d .,:/e+%$()-]*|true|false|(?:\\d{1,2}[-/ ])?${MONTH}[-/ ]?\\d{1,4}|\\d{1,2}[-/ ]${MONTH})$`,
  "i",
);
const SHOWN_AS_WRITTEN = /^[1-9]\d{0,10}$/;

/** A leading apostrophe keeps a cell as text. */
function text(value = ""): string {
  const altered = FORMULA.test(value) || (CONVERTED.test(value.trim()) && !SHOWN_AS_WRITTEN.test(value));
  return altered ? `'${value}` : value;
}

const decimal = (micros: Micros | undefined): string => (micros === undefined ? "" : usdDecimal(micros));
const dollars = (value: number | undefined): string => decimal(value && usd(value));

/** Spreadsheets read this form as a date, and ISO 8601 as text. */
const moment = (iso: string | undefined): string => iso?.slice(0, 19).replace("T", " ") ?? "";

function answeredBy({ approvals = [] }: Receipt, answer: string): string {
  return text(approvals.flatMap((given) => (given.answer === answer ? given.name : [])).join("; "));
}

function notesOn({ approvals = [], actions = [] }: Receipt): string {
  return text([...approvals, ...actions].flatMap(({ name, note }) => (note ? `${name}: ${note}` : [])).join("; "));
}

/** What a receipt does not hold itself. */
type Extras = Record<"refunded" | "bankFees", Micros | undefined>;

const COLUMNS: Record<string, (receipt: Receipt, extras: Extras) => string | undefined> = {
  id: ({ id }) => id,
  created_utc: ({ createdAt }) => moment(createdAt),
  decided_utc: ({ decidedAt }) => moment(decidedAt),
  status: ({ status }) => status,
  payment_state: ({ payment }) => payment?.state,
  code: ({ code }) => code,
  agent: ({ intent }) => text(intent.agentId),
  payee: ({ intent }) => text(intent.payee),
  payee_name: ({ intent }) => text(intent.payeeName),
  category: ({ intent }) => text(intent.category),
  purpose: ({ intent }) => text(intent.purpose),
  task: ({ intent }) => text(intent.agentTask),
  requested_usd: ({ amounts }) => dollars(amounts.requestedUsd),
  paid_usd: ({ amounts }) => dollars(amounts.paidUsd),
  check_fees_usd: ({ verificationCostUsd }) => dollars(verificationCostUsd),
  request_key: ({ intent }) => text(intent.requestKey),
  invoice_reference: ({ intent }) => text(intent.invoice?.reference),
  invoice_amount: ({ intent }) => intent.invoice?.amount,
  invoice_currency: ({ intent }) => text(intent.invoice?.currency),
  rail: ({ payment }) => payment?.rail,
  mode: ({ payment }) => payment?.mode,
  rail_reference: ({ payment }) => text(payment?.ref ?? payment?.paymentId),
  transaction: ({ payment }) => text(payment?.txHash),
  approved_by: (receipt) => answeredBy(receipt, "approved"),
  declined_by: (receipt) => answeredBy(receipt, "declined"),
  other_actions: ({ actions = [] }) => text(actions.map(({ name, action }) => `${name} (${action})`).join("; ")),
  notes: notesOn,
  quoted_usd: ({ amounts }) => dollars(amounts.quotedUsd),
  unresolved_usd: ({ amounts }) => dollars(amounts.unresolvedUsd),
  returned_usd: ({ amounts }) => dollars(amounts.returnedUsd),
  refunded_usd: (_, { refunded }) => decimal(refunded),
  stopped_usd: ({ amounts }) => dollars(amounts.stoppedUsd),
  bank_fees_usd: (_, { bankFees }) => decimal(bankFees),
};

// Text with a semicolon or a tab is quoted too, since some locales split cells on those.
const FORMAT = { record_delimiter: "windows", quoted_match: /[;\t\r\n]/ } as const;

/** Every receipt that matches, newest first. A page is read only when the reader has taken the one before. */
export function receiptsCsv(db: Sql, filter: ReceiptFilter, audience: Audience): ReadableStream<Uint8Array> {
  const encoder = new TextEncoder();
  let cursor = filter.cursor;
  return new ReadableStream({
    // Without the byte-order mark, Excel reads UTF-8 as a legacy code page.
    start: (stream) => stream.enqueue(encoder.encode(stringify([Object.keys(COLUMNS)], { ...FORMAT, bom: true }))),
    async pull(stream) {
      // The local driver answers without yielding, and an export must not hold up payments.
      await nextTurn();
      const { receipts, nextCursor } = await listReceipts(db, { ...filter, cursor, limit: MAX_PAGE }, audience);
      const ids = receipts.map(({ id }) => id);
      const [refunded, bankFees] = await Promise.all([readRefunded(db, ids), readFeesByPayment(db, ids)]);
      const rows = receipts.map((receipt) => {
        const extras = { refunded: refunded.get(receipt.id), bankFees: bankFees.get(receipt.id) };
        return Object.values(COLUMNS).map((cell) => cell(receipt, extras));
      });
      stream.enqueue(encoder.encode(stringify(rows, FORMAT)));
      if (nextCursor === null) stream.close();
      cursor = nextCursor ?? undefined;
    },
  });
}

/** Names the month or the days that it holds, so that one export does not replace another. */
export function csvName({ from, to }: ReceiptFilter, now: number): string {
  const dayOf = (at: number): string => isoTime(at).slice(0, 10);
  const until = `to-${dayOf(to ? to - 1 : now)}`;
  if (from === undefined) return `tripwire-payments-${until}.csv`;
  const month = spanOf("month", from);
  const isMonth = month.startsAt === from && month.endsAt === to;
  return `tripwire-payments-${isMonth ? dayOf(from).slice(0, 7) : `${dayOf(from)}-${until}`}.csv`;
}
