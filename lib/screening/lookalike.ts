import { domainOf, readable } from "./lookalikes/domain";
import { DomainIndex } from "./lookalikes/domains";
import { NameIndex } from "./lookalikes/names";
import type { LookalikeKind } from "./lookalikes/resemblance";
import { WalletIndex } from "./lookalikes/wallets";
import { type Payee, payeeOf } from "./payee";

export { differences } from "./differences";

export interface KnownPayee {
  payee: string;
  name?: string;
}

export interface Lookalike {
  resembles: string;
  kind: LookalikeKind;
  reason: string;
}

export interface LookalikeIndex {
  add(entry: KnownPayee): void;
  find(payee: Payee, payeeName: string): Lookalike | undefined;
}

function shown(id: string): string {
  const decoded = readable(id);
  return decoded === id ? id : `${id} (${decoded})`;
}

export function createLookalikeIndex(known: readonly KnownPayee[]): LookalikeIndex {
  const ids = new Set<string>();
  const [domains, wallets, names] = [new DomainIndex(), new WalletIndex(), new NameIndex()];

  function add(entry: KnownPayee): void {
    const payee = payeeOf(entry.payee);
    const domain = payee.kind === "domain" ? domainOf(payee) : undefined;
    names.add(payee.id, entry.name, domain);
    if (ids.has(payee.id)) return;
    ids.add(payee.id);
    if (domain) domains.add(domain);
    else wallets.add(payee.id);
  }

  function find(payee: Payee, payeeName: string): Lookalike | undefined {
    if (payee.coveredBy.some((id) => ids.has(id))) return undefined;
    const byAddress = payee.kind === "wallet" ? wallets.find(payee.id) : domains.find(domainOf(payee));
    // Another host of a known vendor's own domain has every right to its name.
    const found = byAddress ?? (domains.hasGroup(payee.group) ? undefined : names.find(payeeName));
    if (!found) return undefined;
    const { resembles, kind, detail } = found;
    return { resembles, kind, reason: `${shown(payee.id)} looks like ${shown(resembles)}: ${detail}` };
  }

  known.forEach(add);
  return { add, find };
}
