import { parse } from "csv-parse/sync";
import { messageOf, TripwireError } from "@/lib/core/errors";
import { decodeText } from "@/lib/system/text-file";

export const MAX_IMPORT_BYTES = 512 * 1024;
export const MAX_IMPORT_ROWS = 200;

const DELIMITERS = [",", ";", "\t", "|"];
/** How far down a report's title and dates may push its header. */
const HEADER_WITHIN_ROWS = 20;

const STILL_DUE = ["amountdue", "invoiceamountdue", "balancedue", "openbalance", "outstanding"];
/** These may head the amount of one line item. */
const OF_A_LINE = ["amount", "betrag"];

/** Each column's names without case or punctuation, best first. What is still due comes before the invoice's total. */
const HEADINGS = {
  supplier: [
    "supplier",
    "suppliername",
    "vendor",
    "vendorname",
    "vendordisplayname",
    "payee",
    "contactname",
    "contact",
    "name",
    "lieferant",
  ],
  reference: [
    "invoicenumber",
    "invoiceno",
    "invoicenum",
    "billnumber",
    "billno",
    "invoice",
    "reference",
    "refno",
    "ref",
    "num",
    "number",
    "no",
    "rechnungsnummer",
  ],
  amount: [...STILL_DUE, "total", "totalamount", "invoicetotal", "gross", "amount", "invoiceamount", "betrag"],
  currency: ["currency", "currencycode", "währung"],
  purpose: ["purpose", "description", "memo", "memodescription", "notes"],
  status: ["status", "billstatus", "invoicestatus"],
  paymentStatus: ["paymentstatus", "paidstatus", "zahlungsstatus"],
  type: ["transactiontype", "documenttype", "invoicetype", "type", "belegart"],
  paid: ["amountpaid", "invoiceamountpaid", "paidamount", "paid", "datepaid", "paiddate", "paidon", "bezahlt"],
  balance: ["balance", "remaining", "amountremaining", "remainingamount", "dueamount", "offen"],
};
type Field = keyof typeof HEADINGS;
const FIELDS = Object.keys(HEADINGS) as Field[];

export interface SheetRow extends Record<Field, string> {
  line: number;
  /** It has more or fewer cells than the header, so any of them may be another column's. */
  isRagged: boolean;
  /** The currency's code or symbol in the amount's heading. */
  unit: string;
}

export interface Sheet {
  /** The heading that each field was read from. */
  columns: Partial<Record<Field, string>>;
  /** What the amount's heading says that it is. */
  amountIs: "due" | "total" | "unsaid";
  rows: SheetRow[];
}

interface Parsed {
  record: string[];
  info: { lines: number };
}

function unreadable(message: string): TripwireError {
  return new TripwireError("invalid_request", message);
}

const UNIT = /\(([A-Z]{3}|[A-Z]{0,2}\p{Sc})\)/u;
const WITH_TAX = /\((inc|inkl|gross|brutto).*\)/i;

/** "Amount (EUR)" is the amount. "Amount (cents)" and "Total (excl. VAT)" are not. */
const plainHeading = (cell: string): string =>
  cell
    .replace(UNIT, "")
    .replace(WITH_TAX, "")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");

function columnOf(field: Field, header: string[]): number {
  const names = header.map(plainHeading);
  return HEADINGS[field].map((name) => names.indexOf(name)).find((column) => column >= 0) ?? -1;
}

const isHeader = ({ record }: Parsed): boolean =>
  (["supplier", "reference", "amount"] as const).every((field) => columnOf(field, record) >= 0);

function recordsOf(text: string, delimiter: string, to?: number): Parsed[] {
  const lenient = {
    relax_column_count: true,
    relax_quotes: true,
    skip_records_with_empty_values: true,
    ltrim: delimiter !== "\t",
  };
  return parse(text, { ...lenient, delimiter, to, info: true }) as unknown as Parsed[];
}

function tableIn(text: string): Parsed[] {
  let fault: unknown;
  for (const delimiter of DELIMITERS) {
    try {
      const start = recordsOf(text, delimiter, HEADER_WITHIN_ROWS).findIndex(isHeader);
      if (start >= 0) return recordsOf(text, delimiter).slice(start);
    } catch (error) {
      fault ??= error;
    }
  }
  if (fault) throw unreadable(`The file is not valid CSV. ${messageOf(fault).slice(0, 200)}`);
  throw unreadable(
    "No header row names a supplier, an invoice number and an amount. Save the sheet as CSV, with columns headed Supplier, Invoice number and Amount.",
  );
}

/** A spreadsheet keeps leading zeros by writing ="0042". */
const plainCell = (cell = ""): string =>
  cell
    .replace(/\s+/g, " ")
    .trim()
    .replace(/^="(.*)"$/, "$1");

/** Finds the table of invoices in a CSV file, below whatever title it has. */
export function readSheet(bytes: Uint8Array): Sheet {
  const [first, ...records] = tableIn(decodeText(bytes, "The file").replace(/\r\n?/g, "\n"));
  const header = first?.record ?? [];
  const found = FIELDS.map((field) => [field, columnOf(field, header)] as const);
  for (const [, column] of found) {
    const twins = header.filter((cell) => column >= 0 && plainHeading(cell) === plainHeading(header[column] ?? ""));
    if (twins.length > 1) throw unreadable(`Two columns are headed ${plainCell(twins[0]).slice(0, 40)}. Remove one.`);
  }
  const body = records.filter((record) => !isHeader(record));
  if (body.length > MAX_IMPORT_ROWS)
    throw unreadable(`The file has ${body.length} rows, and one import takes ${MAX_IMPORT_ROWS}. Split it.`);

  const amountHeading = header[columnOf("amount", header)] ?? "";
  const unit = UNIT.exec(amountHeading)?.[1] ?? "";
  const width = header.findLastIndex((cell) => cell.trim() !== "") + 1;
  const cellsOf = (record: string[], fields = found): Sheet["columns"] =>
    Object.fromEntries(fields.map(([field, column]) => [field, plainCell(record[column])]));
  const rows = body.map(({ record, info }): SheetRow => {
    const isRagged =
      record.slice(width).some((cell) => cell.trim() !== "") || record.length <= columnOf("amount", header);
    return { ...(cellsOf(record) as Record<Field, string>), unit, line: info.lines, isRagged };
  });
  const headed = found.filter(([, column]) => column >= 0);
  const columns = cellsOf(header, headed);
  const name = plainHeading(amountHeading);
  return { columns, amountIs: STILL_DUE.includes(name) ? "due" : OF_A_LINE.includes(name) ? "unsaid" : "total", rows };
}
