import { expect, test } from "vitest";
import { redactForPublic, redactSecrets, secretHider } from "./redact";

const KEY = "a1B2c3D4e5F6g7H8i9J0k1L2";
const HASH = `0x${"ab12".repeat(16)}`;

test.each([
  [`use sk-proj-${KEY} now`, "use [redacted] now"],
  [`re_${KEY} sbp_${KEY} sb_secret_${KEY} ows_key_${KEY}`, "[redacted] [redacted] [redacted] [redacted]"],
  [`{"token":"${KEY}"}`, '{"token":"[redacted]"}'],
  [`TRIPWIRE_AGENT_KEYS=a:${KEY},b:${KEY}`, "TRIPWIRE_AGENT_KEYS=[redacted]"],
  ["login --password hunter22 now", "login --password [redacted] now"],
  ["my password is hunter2!x", "my password is [redacted]"],
  [`ghp_${KEY}`, "[redacted]"],
  ["eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2lnbmF0dXJl", "[redacted]"],
  [`Authorization: Bearer ${KEY}`, "Authorization: Bearer [redacted]"],
  [`a\n-----BEGIN EC PRIVATE KEY-----\n${KEY}\n-----END EC PRIVATE KEY-----\nb`, "a\n[redacted]\nb"],
  [`private key ${HASH}`, "private key [redacted]"],
  ['{"password":"two words","n":1}', '{"password":"[redacted]","n":1}'],
  [`SERV_API_KEY=${KEY}`, "SERV_API_KEY=[redacted]"],
  ["libsql://owner:hunter2@db.example", "libsql://owner:[redacted]@db.example"],
  [`https://api.example/v1?token=${KEY}&city=Oslo`, "https://api.example/v1?token=[redacted]&city=Oslo"],
])("redacts the secret in %s", (text, redacted) => expect(redactSecrets(text)).toBe(redacted));

test.each([
  ["write to ap@vendor.example.", "write to [e-mail]."],
  ["IBAN GB29 NWBK 6016 1331 9268 19 please", "IBAN [account] please"],
  ["card 4111 1111 1111 1111", "card [number]"],
  ["account no. 44556677, sort code 12-34-56", "account no. [account], sort code [account]"],
  ["call +44 20 7946 0958", "call [phone]"],
  ["see https://vendor.example/pay?user=7", "see https://vendor.example/pay?[redacted]"],
])("keeps %s from strangers", (text, redacted) => expect(redactForPublic(text)).toBe(redacted));

test.each([
  "Invoice INV-2026-0042 for $1,250,000.50, due 2026-03-31",
  `paid in ${HASH}`,
  "the bearer of this note",
  "Password reset service",
  "the password is required",
  "re-transcribe-the-2026-meetings",
  '{"token":"USDC"}',
  `token: ${HASH.slice(0, 42)}`,
  `idempotency_key=${KEY}`,
])("keeps %s", (text) => expect(redactForPublic(text)).toBe(text));

test("known secrets are hidden however they are escaped", () => {
  const secret = 'p"a ss/(word)+é';
  const hide = secretHider(["", 'p"a', secret]);
  expect(
    hide(`${secret} ${JSON.stringify(secret)} ${encodeURIComponent(secret)} ${new URLSearchParams({ k: secret })}`),
  ).toBe('[redacted] "[redacted]" [redacted] k=[redacted]');
  expect(secretHider([])("text")).toBe("text");
});

test.each([
  ["with its slash escaped", String.raw`a\/b \"é`],
  ["in JSON inside JSON", String.raw`a/b \\\"é`],
  ["with lower-case percent signs", "a%2fb%20%22%c3%a9"],
])("a known secret is hidden %s", (_, text) => expect(secretHider(['a/b "é'])(`(${text})`)).toBe("([redacted])"));

test("a blank secret hides nothing", () => expect(secretHider([" "])("two words")).toBe("two words"));
