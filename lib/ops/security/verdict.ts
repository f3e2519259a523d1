import { fail, type Finding, ok } from "@/lib/system/health";

export type Findings = Record<string, Finding>;

/** Fails if any of `faults` is a sentence. */
export function verdict(faults: (string | false | undefined)[], fine: string, fix: string): Finding {
  const found = faults.filter(Boolean);
  return found.length === 0 ? ok(fine) : fail(found.join("; "), fix);
}
