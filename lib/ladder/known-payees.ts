import { createLookalikeIndex, type Lookalike, type LookalikeIndex } from "@/lib/screening/lookalike";
import type { Payee } from "@/lib/screening/payee";
import type { KnownPayee } from "./policy";

/** A list of trusted payees, in which a domain covers its subdomains. */
export class KnownPayees {
  private readonly entries = new Map<string, KnownPayee>();
  /** Built on first use: most traffic goes to listed payees and never needs it. */
  private lookalikes: LookalikeIndex | undefined;

  constructor(entries: KnownPayee[] = []) {
    for (const entry of entries) this.add(entry);
  }

  add(entry: KnownPayee): void {
    this.entries.set(entry.payee, { ...this.entries.get(entry.payee), ...entry });
    this.lookalikes?.add(entry);
  }

  remove(payee: string): void {
    this.entries.delete(payee);
    this.lookalikes = undefined;
  }

  /** The most specific entry that covers the payee. */
  entryFor(payee: Payee): KnownPayee | undefined {
    const name = payee.coveredBy.find((candidate) => this.entries.has(candidate));
    return name === undefined ? undefined : this.entries.get(name);
  }

  lookalikeOf(payee: Payee, payeeName: string): Lookalike | undefined {
    this.lookalikes ??= createLookalikeIndex([...this.entries.values()]);
    return this.lookalikes.find(payee, payeeName);
  }

  names(): string[] {
    return [...this.entries.keys()];
  }
}
