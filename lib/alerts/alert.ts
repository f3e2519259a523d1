export interface Alert {
  kind: string;
  /** Plain text that may quote a vendor. The notifier makes it inert for its channel. */
  text: string;
  /** A dashboard path, such as `/r/pi_…`. */
  path?: string;
  approvalUrl?: string;
  fields?: Record<string, string | number>;
}

export interface Notifier {
  /** Throws when the alert was not taken, so the outbox tries again. */
  send(alert: Alert): Promise<void>;
}

/** What staging an alert needs. Without a notifier, nothing is staged. */
export interface Alerting {
  ports: { notifier?: Notifier };
}
