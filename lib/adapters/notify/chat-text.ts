import { redactSecrets } from "@/lib/screening/redact";

const MAX_LENGTH = 1500;

/** Slack reads these three as the start of a mention or a link. */
export function escapeMarkup(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

/**
 * Text that may quote a vendor, made safe for Slack and for the chat tools that accept its webhooks. It becomes one
 * line, so it cannot pose as one of the link lines that follow it.
 */
export function inertText(text: string): string {
  const visible = text.replace(/[\s\p{Cc}]+/gu, " ").replace(/\p{Default_Ignorable_Code_Point}/gu, "");
  const line = redactSecrets(visible).trim();
  const bounded = line.length > MAX_LENGTH ? `${line.slice(0, MAX_LENGTH)}…` : line;
  return escapeMarkup(
    bounded
      .replace(/\p{Surrogate}/gu, "")
      .replaceAll("@", "(at)")
      .replaceAll("`", "'")
      .replace(/:(?=\/\/)|(?<=\b(?:mailto|tel|sms)):/gi, "[:]")
      .replace(/(?<=\S)\.(?=\p{L}{2})|(?<=\d\.\d{1,3}\.\d{1,3})\.(?=\d)/gu, "[.]")
      .replaceAll("](", "] ("),
  );
}
