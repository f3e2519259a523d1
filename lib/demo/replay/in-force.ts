import { createMockDirectory } from "@/lib/adapters/mocks/directory";
import { createMockPanel } from "@/lib/adapters/mocks/panel";
import { fingerprintOf } from "@/lib/core/json";
import type { Database } from "@/lib/db/database";
import { DEFAULT_SEED, replay, type ReplayReport, type Mocks } from "./replay";
import { currentVersion } from "@/lib/policy/versions";
import { mockPorts } from "@/lib/runtime/mock-ports";

/** Never the real services, whatever is set up. */
export const replayMocks: Mocks = ({ directory, refersAnyway }) => ({
  ...mockPorts(),
  panel: createMockPanel({ refersAnyway }),
  directory: createMockDirectory(directory),
});

const latest = new WeakMap<Database, { fingerprint: string; report: Promise<ReplayReport> }>();

/** Run once for each policy: the same policy and seed always give the same report. */
export async function replayInForce(db: Database): Promise<ReplayReport & { policyVersion: number }> {
  const { policy, version } = await currentVersion(db.read);
  const fingerprint = fingerprintOf(policy);
  let cached = latest.get(db);
  if (cached?.fingerprint !== fingerprint) {
    cached = { fingerprint, report: replay({ policy, seed: DEFAULT_SEED, mocks: replayMocks }) };
    latest.set(db, cached);
    cached.report.catch(() => latest.delete(db));
  }
  return { ...(await cached.report), policyVersion: version };
}
