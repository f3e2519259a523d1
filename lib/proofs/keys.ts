import { createPrivateKey, createPublicKey, type KeyObject } from "node:crypto";
import { eq } from "drizzle-orm";
import { calculateJwkThumbprint, type JSONWebKeySet, type JWK } from "jose";
import { TripwireError } from "@/lib/core/errors";
import { meta } from "@/lib/db/schema/ledger";
import type { Sql } from "@/lib/db/sql";
import type { Store } from "@/lib/ledger/store";
import { deriveKey } from "@/lib/system/keys";

export const ALGORITHM = "EdDSA";

/** Every key is published for ever, so their number is bounded. */
const MAX_KEYS = 500;
const KEY_COUNT = "proof keys";

/** PKCS #8 for an Ed25519 key, up to its 32-byte seed (RFC 8410). */
const PKCS8_PREFIX = Buffer.from("302e020100300506032b657004220420", "hex");

export interface KeyHolder extends Store {
  secret: string;
}

interface SigningKey {
  privateKey: KeyObject;
  jwk: JWK & { kid: string };
}

/** The database holds only how many keys there are, so whoever can only write to it cannot publish one of their own. */
async function keyNumbered(secret: string, number: number): Promise<SigningKey> {
  const key = Buffer.concat([PKCS8_PREFIX, deriveKey(secret, `proof key ${number}`)]);
  const privateKey = createPrivateKey({ key, format: "der", type: "pkcs8" });
  const jwk = createPublicKey(privateKey).export({ format: "jwk" });
  return { privateKey, jwk: { ...jwk, kid: await calculateJwkThumbprint(jwk), alg: ALGORITHM, use: "sig" } };
}

async function countKeys(db: Sql): Promise<number> {
  const row = await db.select().from(meta).where(eq(meta.name, KEY_COUNT)).get();
  return Math.min(Number(row?.value ?? 1), MAX_KEYS);
}

export async function currentKey({ db, secret }: KeyHolder): Promise<SigningKey> {
  return keyNumbered(secret, await countKeys(db.read));
}

/** Every key that has signed, the one in use first. */
export async function publicKeys({ db, secret }: KeyHolder): Promise<JSONWebKeySet> {
  const count = await countKeys(db.read);
  const keys = await Promise.all(Array.from({ length: count }, (_, age) => keyNumbered(secret, count - age)));
  return { keys: keys.map(({ jwk }) => jwk) };
}

export function rotateKey({ db, ledger, secret }: KeyHolder, actor: string): Promise<{ kid: string }> {
  return db.write(async (tx) => {
    const count = (await countKeys(tx.sql)) + 1;
    if (count > MAX_KEYS) {
      throw new TripwireError("wrong_state", `There are ${MAX_KEYS} signing keys, which is the limit. Keep this one.`);
    }
    const value = String(count);
    await tx.sql
      .insert(meta)
      .values({ name: KEY_COUNT, value })
      .onConflictDoUpdate({ target: meta.name, set: { value } });
    const { kid } = (await keyNumbered(secret, count)).jwk;
    await ledger.note(tx, { type: "proof_key.rotated", actor, data: { kid } });
    return { kid };
  });
}
