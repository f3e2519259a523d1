import { existsSync, readFileSync } from "node:fs";
import http, { type ClientRequest, type IncomingMessage, type OutgoingHttpHeaders } from "node:http";
import https from "node:https";
import { createSecureContext, rootCertificates } from "node:tls";
import { HttpsProxyAgent } from "https-proxy-agent";
import { type NetworkSettings, skipsProxy } from "@/lib/config/network";
import { messageOf, TripwireError } from "@/lib/core/errors";

export interface Outgoing {
  method?: string;
  /** In place of the URL's, which parsing has normalised. */
  path?: string;
  headers: OutgoingHttpHeaders;
  signal?: AbortSignal;
}

/** Opens a request as the machine would without the run: through its proxy, and with the certificate verified. */
export type Upstream = (url: URL, outgoing: Outgoing) => ClientRequest;

/** An idle connection is dropped before most servers would drop it under a new request. */
const POOL = { keepAlive: true, timeout: 4000 };

/** Where Debian, Red Hat, and Alpine or macOS keep the certificates that curl, Python and Go trust. */
const SYSTEM_BUNDLES = ["/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/cert.pem"];

function certificatesIn(file: string): string[] {
  try {
    return readFileSync(file, "utf8").match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g) ?? [];
  } catch (error) {
    const fix = "Correct or unset the variable that names it, such as SSL_CERT_FILE.";
    throw new TripwireError("invalid_request", `The CA bundle ${file} cannot be read (${messageOf(error)}). ${fix}`);
  }
}

/** What a program would have trusted without the run: the system's roots, Node's, and those in the given files. */
export function trustedCertificates(caFiles: string[]): string[] {
  const files = [...SYSTEM_BUNDLES.filter(existsSync).slice(0, 1), ...caFiles];
  return [...new Set([...rootCertificates, ...files.flatMap(certificatesIn)])];
}

function proxyAgent(proxyUrl: string, ca: string[]): http.Agent {
  const address = proxyUrl.includes("://") ? proxyUrl : `http://${proxyUrl}`;
  if (/^https?:/i.test(address) && URL.canParse(address)) return new HttpsProxyAgent(address, { ...POOL, ca });
  const fix = "Set HTTPS_PROXY to an http:// or https:// address.";
  throw new TripwireError("invalid_request", `The proxy in HTTPS_PROXY or ALL_PROXY is not an HTTP proxy. ${fix}`);
}

export function createUpstream({ proxyUrl, noProxy }: NetworkSettings, ca: string[]): Upstream {
  const verified = { secureContext: createSecureContext({ ca }), rejectUnauthorized: true };
  const [plain, direct] = [new http.Agent(POOL), new https.Agent(POOL)];
  const proxied = proxyUrl ? proxyAgent(proxyUrl, ca) : direct;
  return (url, outgoing) => {
    if (url.protocol === "http:") return http.request(url, { ...outgoing, agent: plain });
    const agent = skipsProxy(noProxy, url.hostname, url.port || 443) ? direct : proxied;
    return https.request(url, { ...outgoing, ...verified, agent });
  };
}

/** Resolves when the answer's headers arrive. A later failure shows on the answer's own stream. */
export function answerTo(request: ClientRequest): Promise<IncomingMessage> {
  return new Promise((resolve, reject) => request.on("response", resolve).on("error", reject));
}
