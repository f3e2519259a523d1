/** One line of `doctor`, `security-check` or the Settings page. */
export interface HealthCheck {
  name: string;
  state: "ok" | "warn" | "fail";
  detail: string;
  /** The exact command or setting that mends it. */
  fix?: string;
}

export type Finding = Omit<HealthCheck, "name">;

export const ok = (detail: string): Finding => ({ state: "ok", detail });
export const warn = (detail: string, fix: string): Finding => ({ state: "warn", detail, fix });
export const fail = (detail: string, fix: string): Finding => ({ state: "fail", detail, fix });

/** Makes a line of each finding, under its key. */
export function named(findings: Record<string, Finding | Promise<Finding>>): Promise<HealthCheck[]> {
  return Promise.all(Object.entries(findings).map(async ([name, finding]) => ({ name, ...(await finding) })));
}
