import { messageOf, TripwireError } from "@/lib/core/errors";
import { type DatabaseLocation, describeLocation } from "@/lib/db/database";

const PROBLEMS = {
  foreign: "is not a Tripwire backup. Name a file that `tripwire backup` wrote.",
  locked: "does not open: the passphrase is wrong, or the file is damaged.",
  damaged: "is damaged or incomplete. Use another copy.",
};

export function refusal(path: string, problem: keyof typeof PROBLEMS): TripwireError {
  return new TripwireError("invalid_request", `${path} ${PROBLEMS[problem]} Nothing was restored.`);
}

/** Names the database in the failure of some work on it. */
export function reaching<Result>(database: DatabaseLocation, work: Promise<Result>): Promise<Result> {
  return work.catch((cause: unknown) => {
    const problem = `The database ${describeLocation(database)} failed (${messageOf(cause)}).`;
    const fix = "Check DATABASE_URL and DATABASE_AUTH_TOKEN, and run this again.";
    throw new TripwireError("unavailable", `${problem} ${fix}`, { cause });
  });
}
