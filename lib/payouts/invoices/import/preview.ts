import type { z } from "zod";
import { type Currency, formatMoney, type Money, parseMinor } from "@/lib/core/money/currency";
import { namesCurrency, readTypedAmount, type TypedAmount } from "@/lib/core/money/typed-amount";
import { suppliers } from "@/lib/db/schema/payouts";
import { referenceKeyOf } from "@/lib/ladder/candidate";
import type { Payouts } from "@/lib/payouts/context";
import type { Supplier } from "@/lib/payouts/incidents/facts";
import { findRespelt, plainInvoiceKey } from "@/lib/payouts/invoices/invoices";
import { findEntered, ownerInvoiceSchema } from "@/lib/payouts/invoices/owner-invoice";
import { doubtAbout, settledAs } from "./owed";
import { readSheet, type Sheet, type SheetRow } from "./sheet";

export type DecimalMark = "point" | "comma";
type Entry = z.output<typeof ownerInvoiceSchema>;

export interface PreviewRow {
  line: number;
  supplier: string;
  reference: string;
  amount: string;
  /** Only a ready row is paid. A skipped one needs no payment, and a bad one needs correcting. */
  state: "ready" | "skipped" | "bad";
  /** Why not, or else the account that it goes to. */
  note: string;
  /** The payment that already has this invoice. */
  paymentId?: string;
}

export interface ImportPreview {
  columns: Sheet["columns"];
  rows: PreviewRow[];
  /** Set when an amount reads two ways. Preview again with `decimalMark`. */
  ambiguous?: string;
  /** The ready rows, as the import takes them. */
  invoices: Entry[];
  /** Their sum in each currency. */
  totals: string[];
}

type Judged = PreviewRow & { key?: string; entry?: Entry; money?: Money; isAmbiguous?: boolean };

const READS_TWO_WAYS = /^(\D*[1-9]\d{0,2})([.,])(\d{3})(\D*)$/;
const NEGATIVE = /^[^\d]*[-−(]|-$|CR$/i;
const ROUNDED_BY_SPREADSHEET = /^\d([.,]\d+)?E\+\d+$/i;

const plainName = (name: string): string => referenceKeyOf(name.normalize("NFD").replace(/\p{M}/gu, ""));

function readAmount(text: string, currency: Currency, mark?: DecimalMark): TypedAmount & { isAmbiguous?: boolean } {
  const [, whole, separator, rest, unit] = READS_TWO_WAYS.exec(text) ?? [];
  if (!separator) return readTypedAmount(text, currency);
  if (!mark) return { problem: `${text} reads two ways. Say how the file writes decimals.`, isAmbiguous: true };
  const isDecimal = separator === (mark === "point" ? "." : ",");
  return readTypedAmount(isDecimal ? `${whole}.${rest}0${unit}` : `${whole}${rest}${unit}`, currency);
}

function suppliersNamed(name: string, registered: Supplier[]): Supplier[] {
  const byDomain = registered.filter(({ payee }) => payee === name.toLowerCase());
  return byDomain.length > 0 ? byDomain : registered.filter((known) => plainName(known.name) === plainName(name));
}

function judgeRow(row: SheetRow, sheet: Sheet, registered: Supplier[], mark?: DecimalMark): Judged {
  const { line, reference } = row;
  const [supplier, rival] = suppliersNamed(row.supplier, registered);
  const key = supplier && reference ? plainInvoiceKey(supplier.payee, reference) : undefined;
  const shown = { key, line, supplier: row.supplier, reference, amount: row.amount };
  const bad = (note: string): Judged => ({ ...shown, state: "bad", note });
  const skipped = (note: string): Judged => ({ ...shown, state: "skipped", note });
  if (!reference && (!row.amount || /^(grand |sub)?(total|summe?)\b|^$/i.test(row.supplier)))
    return skipped("Not an invoice.");
  if (row.isRagged)
    return bad("Its cells do not line up with the header. Put quotes round any value that holds a comma.");
  const settled = settledAs(row);
  if (settled) return skipped(`The file marks it ${settled}.`);
  if (!row.supplier) return bad("It names no supplier.");
  if (!supplier)
    return bad("No supplier is registered under this name or domain. Register it, and choose the file again.");
  if (rival) return bad(`Both ${supplier.payee} and ${rival.payee} have this name. Write the domain instead.`);
  const { payee, name, currency, account } = supplier;
  const foreign = [row.currency, row.unit].find((mark) => !namesCurrency(mark, currency));
  if (foreign) return bad(`${name} is paid in ${currency}, not ${foreign}.`);
  if (ROUNDED_BY_SPREADSHEET.test(reference))
    return bad("A spreadsheet has rounded the invoice number. Format its column as text.");

  if (NEGATIVE.test(row.amount) && /\d/.test(row.amount))
    return bad("A credit cannot be paid. Take it off the invoice that it belongs to.");
  const amount = readAmount(row.amount, currency, mark);
  if ("problem" in amount) return { ...bad(amount.problem), isAmbiguous: amount.isAmbiguous };
  if (Number(amount.decimal) === 0) return skipped("Nothing is due.");
  const doubt = doubtAbout(row, sheet, currency);
  if (doubt) return bad(doubt);
  const purpose = row.purpose.slice(0, 400) || undefined;
  const entry = ownerInvoiceSchema.safeParse({ payee, reference, amount: amount.decimal, currency, purpose });
  const [issue] = entry.error?.issues ?? [];
  if (!entry.data) return bad(reference ? `Its ${issue?.path.join()} ${issue?.message}.` : "It has no invoice number.");
  const money = { minor: parseMinor(amount.decimal, currency) ?? 0, currency };
  const asPaid = { supplier: name, amount: formatMoney(money), entry: entry.data, money };
  return { ...shown, ...asPaid, state: "ready", note: `To ${account}` };
}

/** An export with a row for each line item repeats the invoice. It is paid once, and only if those rows agree. */
function withRepeats(row: Judged, all: Judged[], { amountIs }: Sheet): Judged {
  if (row.state !== "ready") return row;
  const same = all.filter(({ key }) => key === row.key);
  // Under a plain "Amount", two equal rows may be two items of one invoice.
  const rival = same.find(
    (other) => other !== row && (other.state !== "ready" || other.amount !== row.amount || amountIs === "unsaid"),
  );
  if (rival) {
    const note = `Line ${rival.line} has this invoice number too, with ${rival.amount}. Keep one row, with what is owed.`;
    return { ...row, state: "bad", note };
  }
  if (same[0] === row) return row;
  return { ...row, state: "skipped", note: `It repeats line ${same[0]?.line}, and is not added to it.` };
}

async function withEarlier(payouts: Payouts, row: Judged): Promise<Judged> {
  if (row.state !== "ready" || !row.entry || !row.money) return row;
  const entered = await findEntered(payouts, row.entry.payee, { ...row.entry, currency: row.money.currency });
  if (entered?.conflict) return { ...row, state: "bad", note: entered.conflict, paymentId: entered.payment.id };
  if (entered) return { ...row, state: "skipped", note: "It was entered before.", paymentId: entered.payment.id };
  const twin = await findRespelt(payouts.db.read, { ...row.entry, amount: row.money });
  if (!twin) return row;
  const note = `${twin.reference} was entered before, for the same amount. If this is another invoice, enter it by hand.`;
  return { ...row, state: "bad", note, paymentId: twin.paymentId };
}

/** Says what importing the file would do, row by row. It writes nothing. */
export async function previewImport(payouts: Payouts, bytes: Uint8Array, mark?: DecimalMark): Promise<ImportPreview> {
  const sheet = readSheet(bytes);
  const registered = await payouts.db.read.select().from(suppliers);
  const alone = sheet.rows.map((row) => judgeRow(row, sheet, registered, mark));
  const judged = await Promise.all(alone.map((row) => withEarlier(payouts, withRepeats(row, alone, sheet))));
  const ready = judged.filter(({ state }) => state === "ready");
  const sums = new Map<Currency, number>();
  for (const { money } of ready) if (money) sums.set(money.currency, (sums.get(money.currency) ?? 0) + money.minor);
  return {
    columns: sheet.columns,
    rows: judged.map(({ key, entry, money, isAmbiguous, ...row }) => row),
    ambiguous: judged.find(({ isAmbiguous }) => isAmbiguous)?.amount,
    invoices: ready.flatMap(({ entry }) => entry ?? []),
    totals: [...sums].map(([currency, minor]) => formatMoney({ minor, currency })),
  };
}
