import { fingerprintOf } from "@/lib/core/json";
import type { Database } from "@/lib/db/database";
import { replayEveryday } from "./everyday";
import { DEFAULT_SEED, replay, type ReplayOptions } from "./replay";
import { currentVersion } from "@/lib/policy/versions";

type InForce<Report> = (db: Database) => Promise<Report & { policyVersion: number }>;

/** Runs once for each policy: the same policy and seed always give the same report. */
function underPolicyInForce<Report>(run: (options: ReplayOptions) => Promise<Report>): InForce<Report> {
  const latest = new WeakMap<Database, { fingerprint: string; report: Promise<Report> }>();
  return async (db) => {
    const { policy, version } = await currentVersion(db.read);
    const fingerprint = fingerprintOf(policy);
    let cached = latest.get(db);
    if (cached?.fingerprint !== fingerprint) {
      cached = { fingerprint, report: run({ policy, seed: DEFAULT_SEED }) };
      latest.set(db, cached);
      cached.report.catch(() => latest.delete(db));
    }
    return { ...(await cached.report), policyVersion: version };
  };
}

export const replayInForce = underPolicyInForce(replay);
export const everydayInForce = underPolicyInForce((options) => replayEveryday(options, "mock"));
