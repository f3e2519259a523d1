import { redactSecrets } from "@/lib/screening/redact";

const MAX_LENGTH = 1500;

/** Slack reads these three as the start of a mention or a link. */
export function escapeMarkup(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

/** Text that may quote a vendor, as one line with no link in it, so that it cannot pose as the link that follows it. */
export function linklessLine(text: string, maxLength = MAX_LENGTH): string {
  const visible = text.replace(/[\s\p{Cc}]+/gu, " ").replace(/\p{Default_Ignorable_Code_Point}/gu, "");
  const line = redactSecrets(visible).trim();
  return (line.length > maxLength ? `${line.slice(0, maxLength)}…` : line)
    .replace(/\p{Surrogate}/gu, "")
    .replaceAll("@", "(at)")
    .replace(/:(?=\/\/)|(?<=\b(?:mailto|tel|sms)):/gi, "[:]")
    .replace(/(?<=\S)\.(?=\p{L}{2})|(?<=\d\.\d{1,3}\.\d{1,3})\.(?=\d)/gu, "[.]");
}

/** The same, made safe for Slack and for the chat tools that accept its webhooks. */
export function inertText(text: string): string {
  return escapeMarkup(linklessLine(text).replaceAll("`", "'").replaceAll("](", "] ("));
}
