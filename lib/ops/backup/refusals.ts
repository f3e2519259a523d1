import { TripwireError } from "@/lib/core/errors";

const PROBLEMS = {
  foreign: "is not a Tripwire backup. Name a file that `tripwire backup` wrote.",
  locked: "does not open: the passphrase is wrong, or the file is damaged.",
  damaged: "is damaged or incomplete. Use another copy.",
};

export function refusal(path: string, problem: keyof typeof PROBLEMS): TripwireError {
  return new TripwireError("invalid_request", `${path} ${PROBLEMS[problem]} Nothing was restored.`);
}
