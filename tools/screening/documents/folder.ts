import { readdirSync, readFileSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { sanitizeBody } from "@/lib/screening/sanitize";

export interface Screened {
  path: string;
  outcome: "untouched" | "marked" | "cut";
  kinds: string[];
}

export interface Row {
  folder: string;
  documents: number;
  marked: number;
  cut: number;
}

/** Gives every file under a folder to the sanitizer, as if it had been bought. */
export async function screenFolder(folder: string): Promise<Screened[]> {
  const paths = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
  const screened: Screened[] = [];
  for (const path of paths.sort()) {
    const { kinds, removed } = await sanitizeBody(readFileSync(path), "", "remove", async () => {});
    const outcome = removed > 0 ? "cut" : kinds.length > 0 ? "marked" : "untouched";
    screened.push({ path: relative(folder, path), outcome, kinds });
  }
  return screened;
}

/** A document counts once, by the worst that happened anywhere in it. */
export function rowOf(folder: string, documents: Screened[]): Row {
  const count = (wanted: Screened["outcome"]): number => documents.filter(({ outcome }) => outcome === wanted).length;
  return { folder, documents: documents.length, marked: count("marked"), cut: count("cut") };
}

export function rowsBySubfolder(documents: Screened[]): Row[] {
  const subfolderOf = ({ path }: Screened): string => (path.includes(sep) ? path.slice(0, path.indexOf(sep)) : ".");
  return [...new Set(documents.map(subfolderOf))].map((name) =>
    rowOf(
      name,
      documents.filter((each) => subfolderOf(each) === name),
    ),
  );
}
