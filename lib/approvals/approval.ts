import { OWNER, type Person } from "@/lib/identity/principal";

/** A person's answer as it is recorded, whether to a payment, a payout or a policy. */
export interface Approval {
  /** The principal's id. */
  actor: string;
  name?: string;
  /** How they showed it was them: "sign-in", "passkey", or the name of the wallet that asked. */
  how: string;
  /** The name of the passkey that signed. */
  passkey?: string;
}

/** The actor of an answer given in a wallet's own step-up, which cannot say who gave it. */
export const WALLET = "wallet";

export function bySignIn({ id, name }: Person): Approval {
  return { actor: id, name, how: "sign-in" };
}

/** One who works alone has given no name, and is "owner" in every record. */
export function isUnnamed({ actor, name = OWNER.name }: Pick<Approval, "actor" | "name">): boolean {
  return actor === OWNER.id && name === OWNER.name;
}

/** Such as "owner (passkey Laptop)". */
export function approverOf(approval: Approval): string {
  const who = isUnnamed(approval) ? approval.actor : (approval.name ?? approval.actor);
  return approval.passkey === undefined ? who : `${who} (passkey ${approval.passkey})`;
}
