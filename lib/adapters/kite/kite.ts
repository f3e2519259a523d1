import type { Micros } from "@/lib/core/money/usd";
import type { Directory, StepUp } from "@/lib/payments/ports";
import type { Rail } from "@/lib/payments/rail";
import type { HealthCheck } from "@/lib/system/health";
import { type CliOptions, createCli } from "./cli";
import { createDirectory } from "./directory";
import { checkKite } from "./health";
import { createRail, type RailOptions } from "./rail";
import { createStepUp } from "./step-up";

export interface KiteOptions extends CliOptions, RailOptions {
  /** How soon to look again for the owner's answer. */
  pollMs: number;
}

export interface Kite {
  rail: Rail;
  stepUp: StepUp;
  directory: Directory;
  /** Read-only. Given the policy's allowance, it warns when Kite's is smaller. */
  health(policyAllowanceMicros?: Micros): Promise<HealthCheck[]>;
  /** Ends every child. A payment that is cut off answers `unknown`. */
  close(): Promise<void>;
}

/** Kite Agent Passport has no HTTP API: all of this goes through its `kpass` and `ksearch` programs. */
export function createKite(options: KiteOptions): Kite {
  const cli = createCli(options);
  return {
    rail: createRail(cli, options),
    stepUp: createStepUp(cli, options.clock, options.pollMs),
    directory: createDirectory(cli, options.clock),
    health: (policyAllowanceMicros) => checkKite(cli, options, policyAllowanceMicros),
    close: cli.close,
  };
}
