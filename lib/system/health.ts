/** One line of `doctor`, `security-check` or the Settings page. */
export interface HealthCheck {
  name: string;
  state: "ok" | "warn" | "fail";
  detail: string;
  /** The exact command or setting that mends it. */
  fix?: string;
}
