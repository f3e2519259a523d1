import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import type { Email } from "postal-mime";
import { TripwireError } from "@/lib/core/errors";
import { decodeText } from "@/lib/system/text-file";

/** A supplier's message, as text. Nothing in it can be trusted, its sender included. */
export interface Mail {
  sender?: string;
  replyTo?: string;
  subject?: string;
  text: string;
}

export const MAX_MAIL_BYTES = 10 * 2 ** 20;
const MAX_HTML_CHARACTERS = 1_000_000;
const MAX_HTML_DEPTH = 500;
const MAX_FORWARDS = 5;
const ADDRESS = /[^\s<>()[\]",;:@]{1,64}@[^\s<>()[\]",;:@]{1,253}/;
const HAS_BODY = /\n\r?\n[ \t]*\S/;
const FORWARD_SUBJECT = /^\s*(fwd?|wg|tr|rv|enc|doorst):/i;
const QUOTED_SENDER = /^[> *]{0,8}(?:from|von|de|van) ?:(.{1,400})$/im;

export function addressIn(text: string | undefined): string | undefined {
  return ADDRESS.exec(text ?? "")?.[0].toLowerCase();
}

function unreadable(why: string): TripwireError {
  return new TripwireError("invalid_request", `${why} Save the message as an .eml file, or paste its text.`);
}

async function textOfHtml(html: string): Promise<string> {
  if (html.length > MAX_HTML_CHARACTERS) throw unreadable("The message's HTML is over 1,000,000 characters.");
  const { convert } = await import("html-to-text");
  // Comments are kept, because text that a mail program hides is what the scanner most needs to see.
  return convert(html.replaceAll("<!--", "&lt;!--"), {
    wordwrap: false,
    limits: { maxDepth: MAX_HTML_DEPTH },
    selectors: [{ selector: "img", options: { pathRewrite: () => "image" } }],
  });
}

const lettersOf = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "");

/** The two alternatives of a message need not agree, and a person sees the HTML one. */
async function bodyOf({ text: plain = "", html, attachments }: Email): Promise<string> {
  // A part whose type is malformed is plain text (RFC 2045), and mail programs show it as that.
  const untyped = attachments.filter(({ mimeType }) => !mimeType.includes("/"));
  const text = [plain, ...untyped.map(({ content }) => Buffer.from(content as Uint8Array).toString())]
    .join("\n")
    .trim();
  const shown = html ? await textOfHtml(html) : "";
  if (lettersOf(shown).includes(lettersOf(text))) return shown || text;
  return lettersOf(text).includes(lettersOf(shown)) ? text : `${text.trim()}\n\n[The HTML version]\n${shown}`;
}

/** A file that an editor saved with a byte order mark is text. Any other names its own charsets, part by part. */
const asSent = (bytes: Uint8Array): Uint8Array | string =>
  getBOMEncoding(bytes) ? decodeText(bytes, "The email") : bytes;

async function parse(bytes: Uint8Array, forwards: number): Promise<Mail> {
  const { default: PostalMime } = await import("postal-mime");
  const email = await PostalMime.parse(asSent(bytes), { forceRfc822Attachments: true }).catch(() => undefined);
  if (!email?.from && !email?.subject) throw unreadable("The file is not an email: it has no From or Subject header.");

  const own = await bodyOf(email);
  const quotedSender = FORWARD_SUBJECT.test(email.subject ?? "") ? addressIn(QUOTED_SENDER.exec(own)?.[1]) : undefined;
  const enclosed = email.attachments.filter(({ mimeType }) => mimeType === "message/rfc822");
  if (forwards + enclosed.length > MAX_FORWARDS) throw unreadable(`It encloses more than ${MAX_FORWARDS} messages.`);
  const foundNothing = !email.text && !email.html && email.attachments.length === 0;
  if (foundNothing && HAS_BODY.test(Buffer.from(bytes).toString()))
    throw unreadable("The message's body does not match its Content-Type header, so its words could not be read.");
  const originals = await Promise.all(
    enclosed.map(({ content }) => parse(Buffer.from(content as Uint8Array), forwards + enclosed.length)),
  );
  const [original] = originals;
  const quoted = originals.map(({ subject = "", text }) => `[Forwarded] ${subject}\n${text}`);
  return {
    sender: original?.sender ?? quotedSender ?? addressIn(email.from?.address),
    // Anyone can dress a message as a forward, so the outer Reply-To still counts.
    replyTo: addressIn(email.replyTo?.[0]?.address) ?? original?.replyTo,
    subject: email.subject,
    text: [own.trim(), ...quoted].join("\n\n").trim(),
  };
}

/** Reads an .eml file. A forwarded message counts as coming from its first sender. Other attachments are left out. */
export function parseMail(bytes: Uint8Array): Promise<Mail> {
  return parse(bytes, 0);
}
