import type { HealthCheck } from "@/lib/system/health";

/** Fails if any of `faults` is a sentence. */
export function verdict(name: string, faults: (string | false | undefined)[], fine: string, fix: string): HealthCheck {
  const found = faults.filter(Boolean);
  return found.length === 0
    ? { name, state: "ok", detail: fine }
    : { name, state: "fail", detail: found.join("; "), fix };
}
