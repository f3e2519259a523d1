import type { InStatement, ResultSet } from "@libsql/client";
import type { HotStatement } from "./sql";

const MOST_READS = 64;
/** A read that this many transactions in a row have not wanted is forgotten. */
const PATIENCE = 16;
const WRITTEN_TABLE = /^(?:insert (?:or \w+ )?into|update|delete from) "?(\w+)/i;

interface Habit {
  statement: HotStatement;
  /** The number of the last transaction that wanted it. */
  wantedBy: number;
  isLikely: boolean;
}

const keyOf = ({ sql, args }: HotStatement): string => JSON.stringify([sql, args]);

export const textOf = (statement: InStatement): string => (typeof statement === "string" ? statement : statement.sql);
export const isRead = (statement: InStatement): boolean => /^select /i.test(textOf(statement));
export const isHot = (statement: InStatement): statement is HotStatement =>
  typeof statement !== "string" && "isHot" in statement;

/**
 * Payments read the same few rows: the policy's version, the halt, their agent's totals. A transaction makes the reads
 * that recent ones repeated in the trip that takes its lock. Only the questions outlive it, and never the answers.
 */
export class ReadAhead {
  private readonly habits = new Map<string, Habit>();
  private readonly answers = new Map<string, { sql: string; result: ResultSet }>();
  private transaction = 0;

  /** Starts on a new transaction, and says what it will probably read. */
  begin(): HotStatement[] {
    this.transaction++;
    this.answers.clear();
    for (const [key, { wantedBy }] of this.habits) if (wantedBy < this.transaction - PATIENCE) this.habits.delete(key);
    const likely = [...this.habits.values()].filter(({ isLikely }) => isLikely);
    return likely.slice(-MOST_READS).map(({ statement }) => statement);
  }

  answer(statement: HotStatement, result: ResultSet): void {
    this.answers.set(keyOf(statement), { sql: statement.sql, result });
  }

  peek(statement: HotStatement): ResultSet | undefined {
    return this.answers.get(keyOf(statement))?.result;
  }

  /** A read becomes likely when a second transaction wants it. */
  want(statement: HotStatement, isCertain = false): void {
    const key = keyOf(statement);
    const known = this.habits.get(key);
    const isLikely = isCertain || (known !== undefined && (known.isLikely || known.wantedBy < this.transaction));
    this.habits.delete(key);
    this.habits.set(key, { statement, wantedBy: this.transaction, isLikely });
  }

  /** Drops the answers that a statement may change. The schema has no view, cascade or trigger that writes. */
  outdate(statement: InStatement): void {
    const table = WRITTEN_TABLE.exec(textOf(statement))?.[1] ?? "";
    for (const [key, { sql }] of this.answers) if (sql.includes(table)) this.answers.delete(key);
  }

  forget(): void {
    this.habits.clear();
  }
}
