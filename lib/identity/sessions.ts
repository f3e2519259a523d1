import { randomBytes } from "node:crypto";
import { eq, lte } from "drizzle-orm";
import { sealData, unsealData } from "iron-session";
import { z } from "zod";
import { perObject } from "@/lib/core/memoize";
import { DAY } from "@/lib/core/time";
import { sessions } from "@/lib/db/schema/identity";
import { matching, prepared } from "@/lib/db/prepared";
import { deriveKey } from "@/lib/system/keys";
import { findPerson } from "./people";
import { OWNER, type Person } from "./principal";
import { digestOf, type Gate } from "./gate";

export const SESSION_LIFETIME_MS = 14 * DAY;

/** `role` says which token signed in. A passkey's session names its person instead. */
const cookieSchema = z.union([
  z.object({ role: z.enum(["owner", "viewer"]), nonce: z.string() }),
  z.object({ personId: z.string(), nonce: z.string() }),
]);
type Cookie = z.infer<typeof cookieSchema>;

/** The row decides when a session ends, so the seal has no lifetime of its own. */
const sealing = perObject(({ secret }: Gate) => ({
  password: deriveKey(secret, "session cookie").toString("hex"),
  ttl: 0,
}));

const selectSession = prepared((db) => db.select().from(sessions).where(matching(sessions, "id")));

/** The role's token is part of the id: change the token, and no cookie made with the old one finds its row. */
function rowIdOf(gate: Gate, cookie: Cookie): string {
  if ("personId" in cookie) return digestOf(gate, JSON.stringify([cookie.personId, cookie.nonce]));
  const { role, nonce } = cookie;
  const token = role === "owner" ? gate.config.ownerToken : gate.config.viewerToken;
  return digestOf(gate, JSON.stringify([role, nonce, token]));
}

const personIdOf = (cookie: Cookie): string => ("personId" in cookie ? cookie.personId : cookie.role);

async function unseal(gate: Gate, sealed: string): Promise<Cookie | undefined> {
  const contents = await unsealData(sealed, sealing(gate)).catch(() => undefined);
  return cookieSchema.safeParse(contents).data;
}

/** Returns the cookie's value. Without `passkeyId`, it was a token that signed in. */
export async function startSession(gate: Gate, { id }: Person, address: string, passkeyId?: string): Promise<string> {
  const nonce = randomBytes(24).toString("base64url");
  const cookie: Cookie = passkeyId ? { personId: id, nonce } : { role: id === OWNER.id ? "owner" : "viewer", nonce };
  await gate.db.write(async (tx) => {
    await tx.sql.delete(sessions).where(lte(sessions.expiresAt, tx.now));
    await tx.sql
      .insert(sessions)
      .values({ id: rowIdOf(gate, cookie), expiresAt: tx.now + SESSION_LIFETIME_MS, passkeyId });
    await gate.ledger.note(tx, { type: "session.started", actor: id, data: { address } });
  });
  return sealData(cookie, sealing(gate));
}

export async function findSession(gate: Gate, sealed: string): Promise<Person | undefined> {
  const cookie = await unseal(gate, sealed);
  if (!cookie) return undefined;
  const row = await selectSession(gate.db.read).get({ id: rowIdOf(gate, cookie) });
  return row && row.expiresAt > gate.clock.now() ? findPerson(gate.db.read, personIdOf(cookie)) : undefined;
}

/** Ends every copy of the cookie, not only the browser's. */
export async function endSession(gate: Gate, sealed: string): Promise<void> {
  const cookie = await unseal(gate, sealed);
  if (!cookie) return;
  await gate.db.write(async (tx) => {
    const { rowsAffected } = await tx.sql.delete(sessions).where(eq(sessions.id, rowIdOf(gate, cookie)));
    if (rowsAffected > 0) await gate.ledger.note(tx, { type: "session.ended", actor: personIdOf(cookie) });
  });
}
