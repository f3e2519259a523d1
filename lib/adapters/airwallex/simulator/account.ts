import { randomUUID } from "node:crypto";
import type { z } from "zod";
import { API_VERSION } from "@/lib/adapters/airwallex/transport";
import { type Clock, isoTime } from "@/lib/core/time";
import { type Currency, decimalOf, type Money, parseMinor } from "@/lib/core/money/currency";
import { Books } from "./books";
import type { Records, Settings } from "./records";

const OPENING_BALANCES: Partial<Record<Currency, number>> = { USD: 25_000_000, EUR: 5_000_000, GBP: 2_000_000 };

const DEFAULT_SETTINGS: Settings = {
  dollarRates: { USD: 1, EUR: 1.133674, GBP: 1.3125, AUD: 0.66, CAD: 0.72, CHF: 1.24, JPY: 0.0065, KWD: 3.26 },
  feeMinor: { LOCAL: 0, SWIFT: 1337 },
  firstStatus: "PROCESSING",
  failedForMs: 0,
  conversionStatus: "SETTLED",
  pageSize: 100,
};

/** An error reply. Throwing it also undoes whatever the request had changed. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    readonly more: Record<string, unknown> = {},
  ) {
    super(code);
  }
}

export function invalidField(source: string): Refusal {
  return new Refusal(400, "validation_failed", { details: { errors: [{ source, code: "011" }] } });
}

export function readBody<Value>(schema: z.ZodType<Value>, body: unknown): Value {
  const parsed = schema.safeParse(body);
  if (!parsed.success) throw invalidField(String(parsed.error.issues[0]?.path[0] ?? "body"));
  return parsed.data;
}

export function readAmount(amount: string | number, currency: Currency, field: string): Money {
  const minor = parseMinor(amount, currency);
  if (minor === undefined || minor <= 0) throw invalidField(field);
  return { minor, currency };
}

export function major(money: Money): number {
  return Number(decimalOf(money));
}

export function wireTime(at: number): string {
  return isoTime(at).replace(/\.\d+Z$/, "+0000");
}

/** One simulated Airwallex account: its wallets, settings and undelivered events. */
export class Account {
  readonly books: Books;

  constructor(
    path: string,
    readonly clock: Clock,
  ) {
    this.books = new Books(path);
  }

  get settings(): Settings {
    return { ...DEFAULT_SETTINGS, ...this.books.get("settings", "all") };
  }

  configure(changes: Partial<Settings>): void {
    this.books.put("settings", "all", { ...this.settings, ...changes });
  }

  find<Kind extends keyof Records>(kind: Kind, id: string): Records[Kind] {
    const record = this.books.get(kind, id);
    if (!record) throw new Refusal(404, "not_found");
    return record;
  }

  wallets(): Partial<Record<Currency, number>> {
    return { ...OPENING_BALANCES, ...this.books.get("wallets", "all") };
  }

  setBalance({ minor, currency }: Money): void {
    this.books.put("wallets", "all", { ...this.wallets(), [currency]: minor });
  }

  /** Moves a wallet and writes the line that says so. */
  post(sourceId: string, type: string, change: Money): void {
    const { currency } = change;
    this.setBalance({ minor: (this.wallets()[currency] ?? 0) + change.minor, currency });
    const [id, at, amount] = [randomUUID(), this.clock.now(), major(change)];
    const line = { id, source_id: sourceId, transaction_type: type, amount, fee: 0, net: amount, currency };
    const settled = { ...line, status: "SETTLED", created_at: isoTime(at).slice(0, 19) };
    this.books.put("line", id, settled, { key: sourceId, at });
  }

  announce(name: string, data: unknown): void {
    const [id, at] = [`evt_${randomUUID()}`, this.clock.now()];
    const event = { id, name, account_id: "acct_simulated", data, created_at: wireTime(at), version: API_VERSION };
    this.books.put("event", id, event, { at });
  }

  /** One page of a list, in either of Airwallex's two styles. */
  page<Item>(items: Item[], query: Record<string, string>): Record<string, unknown> {
    const { pageSize } = this.settings;
    const number = Number(query.page_num ?? query.page?.replace("after-", "") ?? 0);
    const has_more = items.length > (number + 1) * pageSize;
    const next = "page_num" in query ? { has_more } : { page_after: has_more ? `after-${number + 1}` : null };
    return { items: items.slice(number * pageSize, (number + 1) * pageSize), ...next };
  }
}
