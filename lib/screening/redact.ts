import { escapeRegex } from "@/lib/core/text";

const REDACTED = "[redacted]";

/** Credentials that their own shape gives away. Each starts at a word's edge, so a long word is read once. */
const SECRET_SHAPES = [
  /-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----[\s\S]*?(?:-----END [A-Z ]{1,50}-----|$)/g,
  /(?<![\w-])eyJ[\w-]{6,}\.[\w-]{2,}\.[\w-]*/g,
  /(?<![\w-])(?:sk|pk|rk|tw[a-z]{0,3}|whsec|gh[pousr]|github_pat|glpat|xox[a-z]|xapp|npm|hf|gsk|xai|pplx|shpat|re(?=_)|sbp|sb_secret|ows_key)[-_](?=[\w-]{0,40}[\dA-Z])[\w-]{16,}/g,
  /\b(?:(?:AKIA|ASIA)[A-Z0-9]{16}\b|AIza[\w-]{30,}|ya29\.[\w-]{20,}|SG\.[\w-]{16,64}\.[\w-]{16,}|xprv\w{100,})/g,
  /(?<!\d)\d{8,10}:[\w-]{35}(?![\w-])/g,
];

const SECRET_NAME = String.raw`(?:api[ _-]?key|(?:access|secret|private|signing|wallet)[ _-]?key|secret|passw(?:or)?d|passphrase|(?:access|refresh|auth|api|session|bot|id|owner|agent)[ _-]?token|credentials?)`;

/** Credentials known by what comes before them. The first group is kept. */
const LABELLED_SECRETS = [
  /\b(Bearer {1,4})(?=[\w.~+/-]{0,40}[\d_.-]\w|[\w.~+/-]{20})[\w.~+/-]{6,}=*/gi,
  /\b(authorization\\?["']?[ :=]{1,4}\\?["']?(?:Basic|Token|Bearer) )[\w.~+/-]+=*/gi,
  /(:\/\/[^\s/:@]{0,100}:)[^\s/@]{1,200}(?=@)/g,
  /(hooks\.slack\.com\/services\/|discord(?:app)?\.com\/api\/webhooks\/)[\w/-]+/g,
  /((?:seed phrase|recovery phrase|mnemonic)["']?(?: is)?[ :=]{1,4}["']?)(?:[a-z]{3,8} ){11,23}[a-z]{3,8}/gi,
  /(\b(?:set-)?cookie: ?)[\w-]{1,100}=[^\r\n"]+/gi,
  new RegExp(String.raw`(${SECRET_NAME}["']? ?[:=] ?")(?:[^"\\\n]|\\.){1,4096}(?=")`, "gi"),
  new RegExp(
    String.raw`(${SECRET_NAME}(?:\\?["'])? ?[:=] ?(?:\\?["'])?)(?!\[redacted|null\b|true\b|false\b)[^\s"'\\,;&]{4,}`,
    "gi",
  ),
  new RegExp(String.raw`(${SECRET_NAME}(?: is)? )(?=[\w+/-]{0,40}\d)[\w+/-]{16,}=*`, "gi"),
  // A bare "token" is as often a currency or its contract, so only a long value that is no address counts.
  /((?:token|[_-]keys?)\\?["']? ?[:=] ?\\?["']?)(?!0x[\da-f]{40}\b)(?=[\w:+/-]{0,60}\d)(?<!(?:request|idempotency|public)[_-]keys?\W{1,6})[\w:,+/-]{24,}=*/gi,
  /(--pass(?:word|phrase) |pass(?:word|phrase) is )(?=\S{0,40}\d)[^\s"']{6,}/gi,
  /((?:[?&](?:key|sig|signature)|token)=)[^\s"'\\&#]{8,}/gi,
];

/** For text that goes to a log or an outside checker. Wallet addresses and transaction hashes are kept. */
export function redactSecrets(text: string): string {
  const shapeless = SECRET_SHAPES.reduce((rest, shape) => rest.replace(shape, REDACTED), text);
  return LABELLED_SECRETS.reduce((rest, pattern) => rest.replace(pattern, `$1${REDACTED}`), shapeless);
}

const URL_TEXT = /\b(?:https?:\/\/|(?<![\w.-])(?:[a-z0-9-]{1,63}\.){1,8}[a-z]{2,24}(?=[/?]))[^\s"'<>]+/gi;

const PERSONAL_DETAILS: [pattern: RegExp, replacement: string][] = [
  [/(?<![\p{L}\p{N}._%+-])[\p{L}\p{N}._%+-]+@[\p{L}\p{N}-]{1,63}(?:\.[\p{L}\p{N}-]{1,63}){1,8}/gu, "[e-mail]"],
  [/\b[A-Z]{2}\d{2}(?:[ -]?[A-Z0-9]{4}){2}(?:[ -]?[A-Z0-9]{3,4}){1,5}(?:[ -]?\d{1,2})?\b/g, "[account]"],
  [/\b[a-z]{2}\d{2}(?: ?[a-z]{4})?(?: ?\d){10,26}\b/g, "[account]"],
  [
    /(\b(?:account|acct|a\/c|routing|aba|sort code|bsb|cvv|cvc)\.?(?: (?:number|no\.?|is))?[ :#]{1,4})(?!\d{4}-\d\d-\d\d\b)\d(?:[ -]?\d){2,20}\b(?![.,]\d)/gi,
    "$1[account]",
  ],
  [
    /(?<![\w$€£.-])(?:\d{4}[ -]\d{4,6}[ -]\d{4,5}(?:[ -]\d{1,4}){0,2}|\d{3}-\d{2}-\d{4}|\d{9,})(?!\w|[.,]\d)/g,
    "[number]",
  ],
  [/(?<![\w+])(?:\+\d{1,3}(?:[ ()-]{0,2}\d){7,12}|\(\d{3}\) ?\d{3}-\d{4}|\d{3}-\d{3}-\d{4})\b/g, "[phone]"],
];

/** For text that strangers will read. Amounts, dates and short invoice numbers are kept: a reviewer needs them. */
export function redactForPublic(text: string): string {
  const withoutQueries = redactSecrets(text).replace(URL_TEXT, (url) => url.replace(/([?#]).+/, `$1${REDACTED}`));
  return PERSONAL_DETAILS.reduce((rest, [pattern, label]) => rest.replace(pattern, label), withoutQueries);
}

function spellings(secret: string): string[] {
  const escape = (text: string): string => JSON.stringify(text).slice(1, -1);
  const formEncoded = new URLSearchParams({ s: secret }).toString().slice("s=".length);
  const urlEncoded = encodeURIComponent(Buffer.from(secret).toString());
  const lowerHex = urlEncoded.replace(/%[0-9A-F]{2}/g, (byte) => byte.toLowerCase());
  const json = escape(secret);
  return [secret, json, escape(json), json.replaceAll("/", "\\/"), formEncoded, urlEncoded, lowerHex];
}

/** Hides these exact values, however an error message or a URL happens to have escaped them. */
export function secretHider(secrets: readonly string[]): (text: string) => string {
  // Longest first, so that a secret which contains another is hidden whole.
  const forms = [...new Set(secrets.filter((secret) => secret.trim()).flatMap(spellings))].sort(
    (a, b) => b.length - a.length,
  );
  if (forms.length === 0) return (text) => text;
  const pattern = new RegExp(forms.map(escapeRegex).join("|"), "g");
  return (text) => text.replace(pattern, REDACTED);
}
