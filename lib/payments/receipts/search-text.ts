import { formatUsd } from "@/lib/core/money/usd";
import { payments } from "@/lib/db/schema/payments";
import type { Sql } from "@/lib/db/sql";
import { desc, type SQL, sql } from "drizzle-orm";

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

const INVOICE = ["invoice.reference", "invoice.amount", "invoice.currency"];
const { seq, id, createdAt, payee, payeeGroup, agentId, amountMicros, countedMicros } = payments;
const FIELDS = {
  ...{ seq, id, createdAt, payee, payeeGroup, agentId, amountMicros, countedMicros },
  asked: extract(payments.intent, ["payeeName", "tags", "purpose", "agentTask", "category", "requestKey", ...INVOICE]),
  evidence: extract(payments.details, ["result.txHash", "result.ref", "result.paymentId"]),
};

type Asked = [name: string, tags: Record<string, string> | null, ...rest: (string | null)[]];

/** The latest arrival first. */
export async function readSearched(db: Sql, where: SQL | undefined): Promise<Searched[]> {
  const rows = await db.select(FIELDS).from(payments).where(where).orderBy(desc(seq));
  return rows.map((row) => {
    const [name, tags, ...asked] = JSON.parse(row.asked) as Asked;
    const amounts = [row.amountMicros, row.countedMicros || row.amountMicros].map(formatUsd);
    const parts = new Set([
      ...[row.id, row.payee, row.agentId, name, ...asked, ...(JSON.parse(row.evidence) as (string | null)[])],
      ...amounts.flatMap((amount) => [amount, amount.replaceAll(",", "")]),
      ...Object.entries(tags ?? {}).map(([tag, value]) => `${tag}=${value}`),
    ]);
    const { seq, id, createdAt, payeeGroup } = row;
    return { seq, id, createdAt, payeeGroup, payeeName: fold(name), text: fold([...parts].join("\n")) };
  });
}
