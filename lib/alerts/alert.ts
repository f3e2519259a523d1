import type { Store } from "@/lib/ledger/store";
import type { Topic } from "./topics";

export interface Alert {
  kind: string;
  /** Plain text that may quote a vendor. The notifier makes it inert for its channel. */
  text: string;
  /** A dashboard path, such as `/r/pi_…`. */
  path?: string;
  approvalUrl?: string;
  fields?: Record<string, string | number>;
}

export interface PushAddress {
  endpoint: string;
  keys: { p256dh: string; auth: string };
}

/** What a program's webhook is sent. A retry has the same `id`. */
export interface ProgramEvent {
  id: string;
  type: string;
  at: number;
  data: object;
}

/** Every port's `send` throws when the message was not taken, so that it is tried again. */
export interface Notifier {
  /** All of them unless given. */
  topics?: readonly Topic[];
  send(alert: Alert): Promise<void>;
}

export interface Mailer {
  send(alert: Alert, to: string): Promise<void>;
}

export interface Pusher {
  /** What a browser subscribes with. */
  publicKey: string;
  /** Throws `not_found` once the subscription has ended. */
  send(alert: Alert, to: PushAddress): Promise<void>;
}

export interface EventSink {
  send(event: ProgramEvent): Promise<void>;
}

export interface AlertPorts {
  /** The chat webhook. */
  notifier?: Notifier;
  mailer?: Mailer;
  pusher?: Pusher;
  eventSink?: EventSink;
}

export interface Alerting {
  ports: AlertPorts;
}

export interface Sender extends Alerting, Store {
  hideSecrets(text: string): string;
  closing: AbortSignal;
}
