import { domainToUnicode } from "node:url";
import type { Payee } from "@/lib/screening/payee";
import { skeleton, wordsOf } from "./words";

/** A host name split as a reader sees it, with punycode decoded. */
export interface Domain {
  id: string;
  group: string;
  subdomains: string[];
  /** The part its owner chose: `acme-billing` in `api.acme-billing.example`. */
  label: string;
  suffix: string;
  words: string[];
  key: string;
}

export function readable(host: string): string {
  return (host.includes("xn--") && domainToUnicode(host)) || host;
}

export function domainOf({ id, group }: Payee): Domain {
  const labels = readable(id).split(".");
  const [label = "", ...suffix] = labels.splice(-group.split(".").length);
  return {
    id,
    group,
    subdomains: labels,
    label,
    suffix: suffix.join("."),
    words: wordsOf(label),
    key: skeleton(label),
  };
}
