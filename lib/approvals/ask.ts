import { TripwireError } from "@/lib/core/errors";
import type { Sql } from "@/lib/db/sql";
import type { Purpose } from "@/lib/identity/challenges";
import type { Gate } from "@/lib/identity/gate";
import { hasPasskey, listPasskeys, siteOf } from "@/lib/identity/passkeys";
import { OWNER, type Person } from "@/lib/identity/principal";
import { type Approval, bySignIn } from "./approval";
import { acceptAnswer, challengeFor } from "./passkey";

interface Question {
  person: Person;
  purpose: Purpose;
  /** Where the browser is. It chooses which passkeys to offer, and proves nothing. */
  origin: string;
  /** The passkey's assertion, when the request comes back with one. */
  answer: unknown;
}

/**
 * The one way to ask a person. The token is enough until the first owner has a passkey. Otherwise the first call is
 * refused with a challenge, and the second must bring its answer for the same purpose. Call it outside any write.
 */
export async function askApproval(gate: Gate, { person, purpose, origin, answer }: Question): Promise<Approval> {
  const enrolled = await listPasskeys(gate.db.read, person.id);
  const nearest = enrolled.find((passkey) => siteOf(passkey.origin) === siteOf(origin)) ?? enrolled[0];
  if (!nearest && person.id !== OWNER.id)
    throw new TripwireError("forbidden", "This needs a passkey, and you have none.");
  if (!nearest) return bySignIn(person);
  if ((answer ?? null) === null) {
    const site = siteOf(nearest.origin);
    const offered = enrolled.filter((passkey) => siteOf(passkey.origin) === site);
    const fields = { passkey: await challengeFor(gate, purpose, site, offered), passkeyOrigin: nearest.origin };
    const fix = `Do it on the dashboard at ${nearest.origin}, or repeat the request with the passkey's answer as "assertion".`;
    throw new TripwireError("forbidden", `This needs your passkey. ${fix}`, { fields });
  }
  const { name } = await acceptAnswer(gate, { purpose, answer }, enrolled);
  return { actor: person.id, name: person.name, how: "passkey", passkey: name };
}

/** For a way in that cannot carry a passkey's answer, such as MCP or the command line. `refusal` says where to go. */
export async function refuseIfPasskeyEnrolled(db: Sql, refusal: string): Promise<void> {
  if (await hasPasskey(db)) throw new TripwireError("forbidden", refusal);
}
