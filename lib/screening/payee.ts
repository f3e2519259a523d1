import { parse } from "tldts";
import { memoize } from "@/lib/core/memoize";

/** A payee in canonical form, with the names that rules compare it by. */
export interface Payee {
  kind: "domain" | "wallet";
  id: string;
  /** The registrable domain, or the wallet. Tenants of a hosting suffix are groups of their own. */
  group: string;
  /** `id`, then each parent domain down to `group`: the list entries that cover this payee. */
  coveredBy: string[];
}

export type ParsedPayee = { payee: Payee } | { problem: string };

const EVM_ADDRESS = /^0x[0-9a-f]{40}$/i;
const SOLANA_ADDRESS = /^[1-9A-HJ-NP-Za-km-z]{32,44}$/;
const HOST_NAME = /^[a-z0-9_](?:[a-z0-9_-]{0,62})(?:\.[a-z0-9_][a-z0-9_-]{0,62})*$/;
const SCHEME = /^[a-z][a-z0-9+.-]*:\/\//i;
/** A whole address may be given, of which only the host counts. */
const MAX_TEXT_LENGTH = 8000;
const EXAMPLE = "Give a domain such as vendor.example, or a wallet address.";

/** EVM addresses compare in any case; Solana's do not. */
export function canonicalWallet(address: string): string {
  return EVM_ADDRESS.test(address) ? address.toLowerCase() : address;
}

function hostOf(text: string): string | undefined {
  try {
    const url = new URL(`https://${text.replace(SCHEME, "")}`);
    // "vendor.example@thief.example" reads as one host and is another.
    return url.username || url.password ? undefined : url.hostname.replace(/\.$/, "");
  } catch {
    return undefined;
  }
}

/** Several steps of one payment each ask for its payee. */
const readHost = memoize((text) => {
  const host = /\s/.test(text) ? undefined : hostOf(text);
  if (!host || host.length > 253 || !HOST_NAME.test(host)) return undefined;
  const id = host.replace(/^(?:www\.)+(?=.)/, "");
  const { domain, isIp } = parse(id, { allowPrivateDomains: true, extractHostname: false });
  return { id, domain, isIp };
});

function domainPayee(id: string, group: string): ParsedPayee {
  const coveredBy = [id];
  for (let name = id; name.length > group.length; coveredBy.push(name)) name = name.slice(name.indexOf(".") + 1);
  return { payee: { kind: "domain", id, group, coveredBy } };
}

/** Hosts that may be payees with a single label, such as `localhost`; "any" when the text was checked before. */
export type BareHosts = readonly string[] | "any";

export function parsePayee(text: string, bareHosts: BareHosts = []): ParsedPayee {
  const trimmed = text.trim();
  if (EVM_ADDRESS.test(trimmed) || SOLANA_ADDRESS.test(trimmed)) {
    const id = canonicalWallet(trimmed);
    return { payee: { kind: "wallet", id, group: id, coveredBy: [id] } };
  }
  const host = trimmed.length > MAX_TEXT_LENGTH ? undefined : readHost(trimmed);
  if (!host) return { problem: `is not a domain or wallet. ${EXAMPLE}` };
  const { id, domain, isIp } = host;
  if (domain) return domainPayee(id, domain);
  if (bareHosts === "any" || bareHosts.includes(id)) return domainPayee(id, id);
  if (isIp) return { problem: `is an IP address. ${EXAMPLE}` };
  return { problem: `is a public suffix or a bare name, which no one vendor owns. ${EXAMPLE}` };
}

/** For text that has passed `parsePayee` before: a stored payee, or an entry of a valid policy. */
export function payeeOf(text: string): Payee {
  const parsed = parsePayee(text, "any");
  if ("problem" in parsed) throw new RangeError(`${text} ${parsed.problem}`);
  return parsed.payee;
}
