import { z } from "zod";
import { type Topic, TOPIC_NAMES } from "@/lib/alerts/topics";
import type { Variables } from "./environment";
import { list, readSettings, wholeNumber } from "./setting";

const webhook = z.url({ protocol: /^https?$/, error: "must be the webhook's full address" }).optional();
const eventsKey = z.base64().min(32);

const SMTP_FORM = "must look like smtps://user:password@host, with any %, @, / or # in the password percent-encoded";
const SECRET_FORM =
  "must be whsec_ and 24 or more bytes in base64; make one with: echo whsec_$(openssl rand -base64 32)";

const ALERT_SETTINGS = {
  NOTIFY_WEBHOOK_URL: webhook,
  NOTIFY_WEBHOOK_TOPICS: list
    .pipe(z.array(z.enum(TOPIC_NAMES, `must list some of ${TOPIC_NAMES.join(", ")}`)))
    .optional(),
  NOTIFY_SMTP_URL: z
    .url({ protocol: /^smtps?$/, hostname: /./, error: SMTP_FORM })
    .refine((url) => !/%(?![0-9a-f]{2})/i.test(url), SMTP_FORM)
    .optional(),
  NOTIFY_MAIL_FROM: z.email("must be an email address").optional(),
  NOTIFY_EVENTS_WEBHOOK_URL: webhook,
  NOTIFY_EVENTS_SECRET: z
    .string()
    .refine((secret) => eventsKey.safeParse(secret.replace(/^whsec_/, "")).success, SECRET_FORM)
    .optional(),
  NOTIFY_DIGEST_HOUR: wholeNumber(0, 23).default(8),
};

export interface AlertsConfig {
  chat?: { url: string; topics?: Topic[] };
  mail?: { url: string; from: string };
  events?: { url: string; secret: string };
  /** In UTC. */
  digestHour: number;
}

export function readAlertsConfig(variables: Variables, problems: string[]): AlertsConfig {
  const settings = readSettings(ALERT_SETTINGS, variables, problems);
  const { NOTIFY_WEBHOOK_URL: chat, NOTIFY_SMTP_URL: mail, NOTIFY_EVENTS_WEBHOOK_URL: events } = settings;
  const { NOTIFY_MAIL_FROM: from, NOTIFY_EVENTS_SECRET: secret } = settings;
  if (mail && !variables.NOTIFY_MAIL_FROM) problems.push("NOTIFY_MAIL_FROM is needed with NOTIFY_SMTP_URL.");
  if (events && !variables.NOTIFY_EVENTS_SECRET)
    problems.push("NOTIFY_EVENTS_SECRET is needed with NOTIFY_EVENTS_WEBHOOK_URL.");
  return {
    chat: chat ? { url: chat, topics: settings.NOTIFY_WEBHOOK_TOPICS } : undefined,
    mail: mail && from ? { url: mail, from } : undefined,
    events: events && secret ? { url: events, secret } : undefined,
    digestHour: settings.NOTIFY_DIGEST_HOUR,
  };
}
