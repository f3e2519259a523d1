import { existsSync, readFileSync } from "node:fs";
import { rootCertificates } from "node:tls";
import { messageOf, TripwireError } from "@/lib/core/errors";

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
