import { randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { loadConfig } from "@/lib/config/config";
import type { Variables } from "@/lib/config/environment";
import { type PayoutsRuntime, requirePayouts } from "@/lib/runtime/payouts";
import { createRuntime, type Runtime } from "@/lib/runtime/runtime";
import { inTempFolder } from "@/lib/system/temp-folder";

/** So high that tier 0 passes every sample invoice, since no check is set up here. */
const NO_REVIEW_USD = 100_000_000;

/** Runs payouts on a database that is thrown away afterwards. It reads no setting but those given. */
export function withScratchPayouts<Result>(
  { variables, limits }: { variables: Variables; limits: object },
  work: (payouts: PayoutsRuntime, runtime: Runtime) => Promise<Result>,
): Promise<Result> {
  return inTempFolder("payouts", async (cwd) => {
    const policy = {
      allowanceUsd: 1,
      perPaymentCapUsd: 1,
      tier1MinUsd: NO_REVIEW_USD,
      tier2MinUsd: NO_REVIEW_USD,
      autoPause: false,
    };
    writeFileSync(join(cwd, "policy.json"), JSON.stringify({ ...policy, payouts: limits }));
    const own = {
      POLICY_FILE: "policy.json",
      TRIPWIRE_OWNER_TOKEN: randomUUID(),
      TRIPWIRE_AGENT_KEYS: `unused:${randomUUID()}`,
      TRIPWIRE_RATE_LIMIT_PER_MIN: "0",
      TRIPWIRE_AGENT_ON_EVENT: "0",
      TRIPWIRE_LOG_LEVEL: "warn",
    };
    const runtime = await createRuntime(loadConfig({ cwd, variables: { ...own, ...variables }, problems: [] }));
    return work(requirePayouts(runtime), runtime).finally(() => runtime.close());
  });
}
