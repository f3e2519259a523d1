import type { Variables } from "./environment";

/** Programs differ in which of these names their trusted certificates. */
export const CA_FILE_NAMES = [
  "SSL_CERT_FILE",
  "CURL_CA_BUNDLE",
  "REQUESTS_CA_BUNDLE",
  "NODE_EXTRA_CA_CERTS",
  "AWS_CA_BUNDLE",
  "GIT_SSL_CAINFO",
  "PIP_CERT",
];

/** How this machine reaches the network. These are other programs' conventions, so `.env` has no say in them. */
export interface NetworkSettings {
  proxyUrl?: string;
  noProxy: string;
  caFiles: string[];
}

export function readNetworkSettings(real: Variables = process.env): NetworkSettings {
  return {
    proxyUrl: real.https_proxy || real.HTTPS_PROXY || real.all_proxy || real.ALL_PROXY || undefined,
    noProxy: real.no_proxy ?? real.NO_PROXY ?? "",
    caFiles: [...new Set(CA_FILE_NAMES.flatMap((name) => real[name] || []))],
  };
}

/** Whether a `NO_PROXY` list names this host: by `*`, by itself or by a domain above it, with or without the port. */
export function skipsProxy(noProxy: string, hostname: string, port: number | string): boolean {
  const names = [hostname, `${hostname}:${port}`].map((name) => `.${name.toLowerCase()}`);
  const entries = noProxy.toLowerCase().match(/[^\s,]+/g) ?? [];
  return entries.some((entry) => entry === "*" || names.some((name) => name.endsWith(entry.replace(/^\*?\.?/, "."))));
}
