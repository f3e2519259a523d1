import { destination, type Logger, pino } from "pino";

export type Log = Pick<Logger, "debug" | "info" | "warn" | "error">;

/** Logs go to standard error: standard output belongs to reports and to the MCP transport. */
export function createLog(level: string, hideSecrets: (line: string) => string = (line) => line): Log {
  return pino({ level, base: undefined, hooks: { streamWrite: hideSecrets } }, destination({ fd: 2, sync: true }));
}
