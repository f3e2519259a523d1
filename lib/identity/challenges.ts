import { randomBytes } from "node:crypto";
import { and, eq, gt, lte, type SQL } from "drizzle-orm";
import { canonicalJson } from "@/lib/core/json";
import { passkeyChallenges } from "@/lib/db/schema/identity";
import type { Tx } from "@/lib/db/sql";
import { digestOf, type Gate } from "./gate";

/** What a challenge is good for. Presented for anything else, it is simply not found. */
export interface Purpose {
  action: string;
  binding: unknown;
}

function digestFor(gate: Gate, challenge: string, { action, binding }: Purpose): string {
  return digestOf(gate, canonicalJson([challenge, action, binding]));
}

function isOpen(gate: Gate, challenge: string, purpose: Purpose, now: number): SQL | undefined {
  return and(eq(passkeyChallenges.digest, digestFor(gate, challenge, purpose)), gt(passkeyChallenges.expiresAt, now));
}

/** Returns the challenge in base64url. */
export async function issueChallenge(gate: Gate, purpose: Purpose, lifetimeMs: number): Promise<string> {
  const challenge = randomBytes(32).toString("base64url");
  await gate.db.write(async (tx) => {
    await tx.sql.delete(passkeyChallenges).where(lte(passkeyChallenges.expiresAt, tx.now));
    const digest = digestFor(gate, challenge, purpose);
    await tx.sql.insert(passkeyChallenges).values({ digest, expiresAt: tx.now + lifetimeMs });
  });
  return challenge;
}

export async function isChallengeOpen(gate: Gate, challenge: string, purpose: Purpose): Promise<boolean> {
  const open = isOpen(gate, challenge, purpose, gate.clock.now());
  return (await gate.db.read.select().from(passkeyChallenges).where(open).get()) !== undefined;
}

/** True for exactly one caller, on any number of instances. */
export async function spendChallenge(gate: Gate, tx: Tx, challenge: string, purpose: Purpose): Promise<boolean> {
  const { rowsAffected } = await tx.sql.delete(passkeyChallenges).where(isOpen(gate, challenge, purpose, tx.now));
  return rowsAffected === 1;
}
