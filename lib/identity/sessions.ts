import { randomBytes } from "node:crypto";
import { eq, lte, sql } from "drizzle-orm";
import { sealData, unsealData } from "iron-session";
import { z } from "zod";
import { DAY } from "@/lib/core/time";
import { sessions } from "@/lib/db/schema/identity";
import { prepared } from "@/lib/db/prepared";
import { deriveKey } from "@/lib/system/keys";
import { OWNER, type Person, VIEWER } from "./principal";
import { digestOf, type Gate, perGate } from "./gate";

export const SESSION_LIFETIME_MS = 14 * DAY;

const cookieSchema = z.object({ role: z.enum(["owner", "viewer"]), nonce: z.string() });
type Cookie = z.infer<typeof cookieSchema>;

/** The row decides when a session ends, so the seal has no lifetime of its own. */
const sealing = perGate((gate) => ({ password: deriveKey(gate.secret, "session cookie").toString("hex"), ttl: 0 }));

const selectSession = prepared((db) =>
  db
    .select()
    .from(sessions)
    .where(eq(sessions.id, sql.placeholder("id")))
    .prepare(),
);

/** The role's token is part of the id: change the token, and no cookie made with the old one finds its row. */
function rowIdOf(gate: Gate, { role, nonce }: Cookie): string {
  const token = role === "owner" ? gate.config.ownerToken : gate.config.viewerToken;
  return digestOf(gate, JSON.stringify([role, nonce, token]));
}

async function unseal(gate: Gate, sealed: string): Promise<Cookie | undefined> {
  const contents = await unsealData(sealed, sealing(gate)).catch(() => undefined);
  return cookieSchema.safeParse(contents).data;
}

/** Returns the cookie's value. */
export async function startSession(gate: Gate, { id }: Person, address: string): Promise<string> {
  const cookie: Cookie = { role: id === OWNER.id ? "owner" : "viewer", nonce: randomBytes(24).toString("base64url") };
  await gate.db.write(async (tx) => {
    await tx.sql.delete(sessions).where(lte(sessions.expiresAt, tx.now));
    await tx.sql.insert(sessions).values({ id: rowIdOf(gate, cookie), expiresAt: tx.now + SESSION_LIFETIME_MS });
    await gate.ledger.note(tx, { type: "session.started", actor: id, data: { address } });
  });
  return sealData(cookie, sealing(gate));
}

export async function findSession(gate: Gate, sealed: string): Promise<Person | undefined> {
  const cookie = await unseal(gate, sealed);
  if (!cookie) return undefined;
  const row = await selectSession(gate.db.read).get({ id: rowIdOf(gate, cookie) });
  return row && row.expiresAt > gate.clock.now() ? { owner: OWNER, viewer: VIEWER }[cookie.role] : undefined;
}

/** Ends every copy of the cookie, not only the browser's. */
export async function endSession(gate: Gate, sealed: string): Promise<void> {
  const cookie = await unseal(gate, sealed);
  if (!cookie) return;
  await gate.db.write(async (tx) => {
    const { rowsAffected } = await tx.sql.delete(sessions).where(eq(sessions.id, rowIdOf(gate, cookie)));
    if (rowsAffected > 0) await gate.ledger.note(tx, { type: "session.ended", actor: cookie.role });
  });
}
