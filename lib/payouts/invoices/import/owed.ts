import type { Currency } from "@/lib/core/money/currency";
import { readTypedAmount } from "@/lib/core/money/typed-amount";
import type { Sheet, SheetRow } from "./sheet";

const SETTLED = /^((fully )?paid( in full)?|closed|void(ed)?|deleted|cancell?ed|draft|bezahlt|storniert)$/i;
const PAYABLE =
  /^(|open|unpaid|not paid|to pay|outstanding|approved|authori[sz]ed|posted|awaiting payment|(over|past )?due\b.*|offen|unbezahlt|(über)?fällig)$/i;
const PART_PAID = /^(part(ial(ly)?|ly)?([ -]paid)?|teilbezahlt)$/i;
const NO_BILL = /credit|refund|payment|gutschrift|receivable|sales|accrec/i;
const NOTHING = /^([^\p{L}1-9✓✔]*|n|no|nein|false|unpaid)$/iu;

/** The status, if it says that there is nothing to pay. */
export function settledAs({ status, paymentStatus }: SheetRow): string | undefined {
  return [status, paymentStatus].find((cell) => SETTLED.test(cell))?.toLowerCase();
}

function isSameAmount(one: string, other: string, currency: Currency): boolean {
  const [a, b] = [one, other].map((text) => readTypedAmount(text, currency));
  return one === other || (!!a && !!b && "decimal" in a && "decimal" in b && a.decimal === b.decimal);
}

/** What else in the row says that its amount may not be what is owed. A status that is not known is never taken as leave to pay. */
export function doubtAbout(row: SheetRow, { amountIs, columns }: Sheet, currency: Currency): string | undefined {
  if (NO_BILL.test(row.type)) return `The file calls it ${row.type}, which is not a bill to pay.`;
  const statuses = [row.status, row.paymentStatus].filter((cell) => !PAYABLE.test(cell));
  const unknown = statuses.find((cell) => !PART_PAID.test(cell));
  if (unknown) return `The file marks it ${unknown}. If it is to be paid, clear that cell.`;
  if (amountIs === "due") return undefined;

  const fix = "Put what is still owed in a column headed Amount due.";
  if (statuses.length > 0) return `The file marks it ${statuses[0]}. ${fix}`;
  if (!NOTHING.test(row.paid)) return `Its ${columns.paid} column says ${row.paid}. ${fix}`;
  if (row.balance && !isSameAmount(row.balance, row.amount, currency))
    return `Its ${columns.balance} column says ${row.balance}. ${fix}`;
  return undefined;
}
