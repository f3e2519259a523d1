import { createTransport } from "nodemailer";
import { quoteService } from "@/lib/adapters/service-call";
import type { Mailer } from "@/lib/alerts/alert";
import { describeKind } from "@/lib/alerts/topics";
import { messageOf, TripwireError } from "@/lib/core/errors";
import { SECOND } from "@/lib/core/time";
import { linklessLine } from "./chat-text";
import { LOOPBACK } from "./webhook";

const TIMEOUT_MS = 10 * SECOND;
const HEADERS = { "Auto-Submitted": "auto-generated" };

export interface MailOptions {
  /** `smtp://` or `smtps://`, with the user name and password in it. */
  url: string;
  from: string;
  publicUrl: string;
}

export function createMailer({ url, from, publicUrl }: MailOptions): Mailer {
  const { protocol, hostname, port, username, password } = new URL(url);
  const pass = decodeURIComponent(password);
  const secure = protocol === "smtps:";
  const isLocal = LOOPBACK.test(hostname);
  const transport = createTransport({
    host: hostname.replace(/^\[|\]$/g, ""),
    port: Number(port) || (secure ? 465 : 587),
    secure,
    // Neither the password nor a payment crosses a network in the clear. A relay on this machine seldom has a certificate.
    requireTLS: !isLocal,
    ignoreTLS: isLocal,
    auth: username ? { user: decodeURIComponent(username), pass } : undefined,
    connectionTimeout: TIMEOUT_MS,
    greetingTimeout: TIMEOUT_MS,
    socketTimeout: TIMEOUT_MS,
  });
  return {
    async send({ kind, text, path = "/" }, to) {
      const lines = [
        linklessLine(text),
        `Open in Tripwire: ${publicUrl}${path}`,
        `Choose your alerts: ${publicUrl}/settings`,
      ];
      const subject = `Tripwire: ${describeKind(kind).title}`;
      await transport
        .sendMail({ from, to, subject, text: lines.join("\n\n"), headers: HEADERS })
        .catch((error: unknown) => {
          const problem = `The mail server did not take it (${quoteService(messageOf(error), pass)}).`;
          throw new TripwireError("unavailable", `${problem} Check the address and NOTIFY_SMTP_URL.`);
        });
    },
  };
}
