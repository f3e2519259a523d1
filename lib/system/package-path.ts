import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const LANDMARK = join("drizzle", "meta", "_journal.json");

/** This file runs from the sources, from `dist/` and from Next's chunks, so the root is found by looking up. */
function packageRoot(): string {
  for (let folder = dirname(fileURLToPath(import.meta.url)); folder !== dirname(folder); folder = dirname(folder)) {
    if (existsSync(join(/* turbopackIgnore: true */ folder, LANDMARK))) return folder;
  }
  return process.cwd();
}

/** A path inside the installed package. State never goes there. */
export function packagePath(...parts: string[]): string {
  return join(/* turbopackIgnore: true */ packageRoot(), ...parts);
}
