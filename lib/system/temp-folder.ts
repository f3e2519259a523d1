import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Gives the work a private folder, which is deleted afterwards. */
export async function inTempFolder<Result>(name: string, work: (folder: string) => Promise<Result>): Promise<Result> {
  const folder = await mkdtemp(join(tmpdir(), `tripwire-${name}-`));
  return work(folder).finally(() => rm(folder, { recursive: true, force: true }));
}
