import type { ConnectedRail } from "@/lib/adapters/rail-definition";
import { type CliOptions, createCli } from "./cli";
import { createDirectory } from "./directory";
import { checkKite } from "./health";
import { createRail, type RailOptions } from "./rail";
import { createStepUp } from "./step-up";

export interface KiteOptions extends CliOptions, RailOptions {
  /** How soon to look again for the owner's answer. */
  pollMs: number;
  /** The most that bridging may add to a step-up. Without it, the funds must be on the merchant's chain. */
  routingMicros?: number;
}

/** Kite Agent Passport has no HTTP API: all of this goes through its `kpass` and `ksearch` programs. */
export function createKite(options: KiteOptions): Required<ConnectedRail> {
  const cli = createCli(options);
  return {
    rail: createRail(cli, options),
    stepUp: createStepUp(cli, options.clock, options.pollMs, options.routingMicros),
    directory: createDirectory(cli, options.clock),
    health: (policyAllowanceMicros) => checkKite(cli, options, policyAllowanceMicros),
    // Ends every child. A payment that is cut off answers `unknown`.
    close: cli.close,
  };
}
