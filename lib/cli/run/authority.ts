import { KeyObject, type webcrypto } from "node:crypto";
import { isIP } from "node:net";
import { createSecureContext, type SecureContext } from "node:tls";
import * as x509 from "@peculiar/x509";
import { memoize } from "@/lib/core/memoize";
import { DAY } from "@/lib/core/time";

const ALGORITHM = { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" };

/** A certificate authority for one run. Its key cannot be exported, and goes when the process does. */
export interface Authority {
  /** PEM. */
  certificate: string;
  contextFor(hostname: string): Promise<SecureContext>;
}

const generateKeys = (extractable: boolean): Promise<CryptoKeyPair> =>
  crypto.subtle.generateKey(ALGORITHM, extractable, ["sign", "verify"]);

export async function createAuthority(): Promise<Authority> {
  const [keys, hostKeys] = await Promise.all([generateKeys(false), generateKeys(true)]);
  const terms = {
    signingAlgorithm: ALGORITHM,
    notBefore: new Date(Date.now() - DAY),
    notAfter: new Date(Date.now() + 365 * DAY),
  };
  // Python 3.13 verifies strictly: it wants the key usage and both key identifiers.
  const root = await x509.X509CertificateGenerator.createSelfSigned({
    ...terms,
    name: `CN=tripwire run ${crypto.randomUUID()}`,
    keys,
    extensions: [
      new x509.BasicConstraintsExtension(true, 0, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign, true),
      await x509.SubjectKeyIdentifierExtension.create(keys.publicKey),
    ],
  });
  const key = KeyObject.from(hostKeys.privateKey as webcrypto.CryptoKey).export({ type: "pkcs8", format: "pem" });

  async function issue(hostname: string): Promise<SecureContext> {
    const certificate = await x509.X509CertificateGenerator.create({
      ...terms,
      subject: "O=tripwire run",
      issuer: root.subject,
      publicKey: hostKeys.publicKey,
      signingKey: keys.privateKey,
      extensions: [
        new x509.SubjectAlternativeNameExtension([{ type: isIP(hostname) ? "ip" : "dns", value: hostname }]),
        new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.serverAuth]),
        await x509.AuthorityKeyIdentifierExtension.create(keys.publicKey),
      ],
    });
    return createSecureContext({ key, cert: certificate.toString("pem") });
  }

  return { certificate: root.toString("pem"), contextFor: memoize(issue) };
}
