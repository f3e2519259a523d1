import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Config } from "@/lib/config/config";

/** A folder for an unencrypted copy: beside a local database or in the data folder, and never on the backup's disk. */
export function scratchFor({ database, dataDir }: Config, purpose: string): string {
  const beside = database.kind === "file" ? database.path : join(dataDir, "remote");
  mkdirSync(dirname(beside), { recursive: true, mode: 0o700 });
  return mkdtempSync(`${beside}.${purpose}-`);
}

const INTERRUPTIONS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Removes these paths when the work ends, or when Ctrl-C ends it: they hold an unencrypted copy of the database. */
export async function withScratch<Result>(paths: string[], work: () => Promise<Result>): Promise<Result> {
  function cleanUp(): void {
    for (const path of paths) rmSync(path, { recursive: true, force: true });
    for (const signal of INTERRUPTIONS) process.off(signal, interrupted);
  }
  function interrupted(signal: NodeJS.Signals): void {
    cleanUp();
    process.kill(process.pid, signal);
  }
  for (const signal of INTERRUPTIONS) process.on(signal, interrupted);
  try {
    return await work();
  } finally {
    cleanUp();
  }
}
