import type { Environment } from "@/lib/config/environment";
import type { SettingSchemas, SettingsOf } from "@/lib/config/setting";
import type { Micros } from "@/lib/core/money/usd";
import type { Clock } from "@/lib/core/time";
import type { Merchants } from "@/lib/payments/merchants";
import type { Directory, StepUp } from "@/lib/payments/ports";
import type { Rail } from "@/lib/payments/rail";
import type { HealthCheck } from "@/lib/system/health";
import type { Log } from "@/lib/system/log";

export interface DataFolder {
  dataDir: string;
  /** The root secret. Absent when `tripwire doctor` runs before the first start. */
  secret?: string;
}

/** What Tripwire lends a rail. */
export interface RailHost extends DataFolder {
  /** The pooled, guarded way to merchants, which the gateway uses too. */
  merchants: Merchants;
  clock: Clock;
  log: Log;
}

export interface ConnectedRail {
  rail: Rail;
  /** For a wallet that asks its owner for approval by itself. */
  stepUp?: StepUp;
  directory?: Directory;
  /** For `tripwire doctor`, and read-only. It is given the policy's allowance, to compare with its own. */
  health(policyAllowanceMicros?: Micros): Promise<HealthCheck[]>;
  close?(): Promise<void>;
}

/** A key that a rail keeps in the data folder. A backup holds the key itself, and a restore locks it again. */
interface KeyFile<Options> {
  name: string;
  read(options: Options, folder: DataFolder): Promise<string>;
  write(key: string, options: Options, folder: DataFolder): Promise<unknown>;
}

/**
 * All that the rest of Tripwire knows of a rail. Every command loads every definition, so one should import the
 * rail's own code only inside its functions.
 */
export interface RailDefinition<Schemas extends SettingSchemas = SettingSchemas, Options = unknown> {
  /** Its environment variables. One whose name ends like a secret's (`_KEY`, `_TOKEN`) is masked everywhere. */
  settings: Schemas;
  /** Turns them into the options that it connects with. It runs for unused rails too. */
  configure(settings: SettingsOf<Schemas>, environment: Environment, problems: string[]): Options;
  /** Picks this rail when TRIPWIRE_RAIL is not set. */
  isImplied?(options: Options): boolean;
  /** Calls nothing outside. */
  connect(options: Options, host: RailHost): Promise<ConnectedRail>;
  keyFile?: KeyFile<Options>;
  /** What the owner is told on a serverless host, if the rail cannot run on one. */
  serverlessNotice?: string;
}

export function defineRail<Schemas extends SettingSchemas, Options>(
  definition: RailDefinition<Schemas, Options>,
): RailDefinition<Schemas, Options> {
  return definition;
}
