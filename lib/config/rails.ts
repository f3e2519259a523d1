import type { ConnectedRail, DataFolder, RailDefinition, RailHost } from "@/lib/adapters/rail-definition";
import * as registry from "@/lib/adapters/rails";
import type { Environment } from "./environment";
import { oneOf, readSettings } from "./setting";

type RailName = keyof typeof registry;

/** The rail in use, and the options of every rail under its name. */
export type RailsConfig = { rail: "simulated" | RailName } & {
  [Name in RailName]: ReturnType<(typeof registry)[Name]["configure"]>;
};

const RAILS: Record<RailName, RailDefinition> = registry;
export const RAIL_NAMES = Object.keys(RAILS) as RailName[];
export const RAIL_SETTING_NAMES = RAIL_NAMES.flatMap((name) => Object.keys(RAILS[name].settings));

export function readRailsConfig(environment: Environment, problems: string[]): RailsConfig {
  const choice = { TRIPWIRE_RAIL: oneOf(["simulated", ...RAIL_NAMES]).optional() };
  const { TRIPWIRE_RAIL: named } = readSettings(choice, environment.variables, problems);
  const options = Object.fromEntries(
    RAIL_NAMES.map((name) => {
      const settings = readSettings(RAILS[name].settings, environment.variables, problems);
      return [name, RAILS[name].configure(settings, environment, problems)];
    }),
  );
  const implied = RAIL_NAMES.find((name) => RAILS[name].isImplied?.(options[name]));
  return { ...options, rail: named ?? implied ?? "simulated" } as RailsConfig;
}

/** Undefined when no real rail is set up. */
export async function connectRail(config: RailsConfig, host: RailHost): Promise<ConnectedRail | undefined> {
  return config.rail === "simulated" ? undefined : RAILS[config.rail].connect(config[config.rail], host);
}

export function serverlessNoticeOf({ rail }: RailsConfig): string | undefined {
  return rail === "simulated" ? undefined : RAILS[rail].serverlessNotice;
}

export interface RailKeyFile {
  name: string;
  read(folder: DataFolder): Promise<string>;
  write(key: string, folder: DataFolder): Promise<unknown>;
}

/** Of every rail, because one that is not in use may still hold money. */
export function railKeyFiles(config: RailsConfig): RailKeyFile[] {
  return RAIL_NAMES.flatMap((rail): RailKeyFile | [] => {
    const file = RAILS[rail].keyFile;
    if (!file) return [];
    return {
      name: file.name,
      read: (folder) => file.read(config[rail], folder),
      write: (key, folder) => file.write(key, config[rail], folder),
    };
  });
}
