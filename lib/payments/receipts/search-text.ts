import { formatMoney, isCurrency, parseMinor } from "@/lib/core/money/currency";
import { formatUsd } from "@/lib/core/money/usd";
import { payments } from "@/lib/db/schema/payments";
import type { Sql } from "@/lib/db/sql";
import type { InvoiceTerms } from "@/lib/ladder/intent";
import { desc, type SQL, sql } from "drizzle-orm";
import { domainToUnicode } from "node:url";

/** What a search sees of a payment. */
export interface Searched {
  seq: number;
  id: string;
  createdAt: number;
  payeeGroup: string;
  /** These two are folded. */
  payeeName: string;
  text: string;
}

/** Case, accents and width make no difference. Capitals are the form in which ß meets SS, and ς meets σ. */
export function fold(text: string): string {
  const plain = text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "");
  return plain.toLowerCase().toUpperCase().normalize("NFC");
}

export function wordsOf(query: string): string[] {
  return fold(query).split(/\s+/).filter(Boolean);
}

function extract(column: typeof payments.intent | typeof payments.details, paths: string[]): SQL<string> {
  return sql`json_extract(${column}, ${sql.raw(paths.map((path) => `'$.${path}'`).join())})`;
}

const { seq, id, createdAt, payee, payeeGroup, agentId, amountMicros, countedMicros } = payments;
const FIELDS = {
  ...{ seq, id, createdAt, payee, payeeGroup, agentId, amountMicros, countedMicros },
  asked: extract(payments.intent, ["payeeName", "tags", "invoice", "purpose", "agentTask", "category", "requestKey"]),
  learned: extract(payments.details, ["quote.priceMicros", "result.txHash", "result.ref", "result.paymentId"]),
};

type Texts = (string | null)[];
type Asked = [name: string, tags: Record<string, string> | null, invoice: InvoiceTerms | null, ...rest: Texts];
type Learned = [quotedMicros: number | null, ...evidence: Texts];

/** As the payouts pages write it. */
function owedOn({ amount, currency }: InvoiceTerms): string[] {
  if (!isCurrency(currency)) return [];
  const minor = parseMinor(amount, currency);
  return minor === undefined ? [] : [formatMoney({ minor, currency })];
}

/** The latest arrival first. */
export async function readSearched(db: Sql, where: SQL | undefined): Promise<Searched[]> {
  const rows = await db.select(FIELDS).from(payments).where(where).orderBy(desc(seq));
  return rows.map((row) => {
    const { seq, id, createdAt, payee, payeeGroup } = row;
    const [name, tags, invoice, ...asked] = JSON.parse(row.asked) as Asked;
    const [quotedMicros, ...evidence] = JSON.parse(row.learned) as Learned;
    const dollars = [row.countedMicros, quotedMicros].map((micros) => micros || row.amountMicros);
    const amounts = [...[row.amountMicros, ...dollars].map(formatUsd), ...(invoice ? owedOn(invoice) : [])];
    const parts = new Set([
      ...[id, payee, payee.includes("xn--") ? domainToUnicode(payee) : payee, row.agentId, name],
      ...[...asked, ...Object.values(invoice ?? {}), ...evidence],
      ...amounts.flatMap((amount) => [amount, amount.replaceAll(",", "")]),
      ...Object.entries(tags ?? {}).map(([tag, value]) => `${tag}=${value}`),
    ]);
    // The index stops reading at a NUL, which a merchant can put in its description.
    const text = fold([...parts].join("\n")).replaceAll("\0", " ");
    return { seq, id, createdAt, payeeGroup, payeeName: fold(name), text };
  });
}
