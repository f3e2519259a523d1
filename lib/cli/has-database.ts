import { existsSync } from "node:fs";
import type { Config } from "@/lib/config/config";

/** A command that only reads must not create a database by looking for one. */
export function hasDatabase({ database }: Config): boolean {
  return database.kind !== "file" || existsSync(database.path);
}
