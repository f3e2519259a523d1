import type { Person } from "@/lib/identity/principal";

/** A person's answer as it is recorded, whether to a payment, a payout or a policy. */
export interface Approval {
  /** The principal's id. */
  actor: string;
  /** How they showed it was them: "sign-in", "passkey", or the name of the wallet that asked. */
  how: string;
  /** The name of the passkey that signed. */
  passkey?: string;
}

export function bySignIn({ id }: Person): Approval {
  return { actor: id, how: "sign-in" };
}

/** Such as "owner (passkey Laptop)". */
export function approverOf({ actor, passkey }: Approval): string {
  return passkey === undefined ? actor : `${actor} (passkey ${passkey})`;
}
