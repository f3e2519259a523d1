import { scrypt } from "node:crypto";

export const CIPHER = "aes-256-gcm";
export const SALT_BYTES = 16;
export const IV_BYTES = 12;
export const TAG_BYTES = 16;
export const SCRYPT_COST = { N: 2 ** 16, r: 8, p: 1 } as const;

const KEY_BYTES = 32;
/** The cost above takes 64 MB, twice what Node allows unless told. */
const SCRYPT_MAX_MEMORY = 128 * 1024 * 1024;

/** The passphrase is normalised, so an accent typed on another keyboard gives the same key. */
export function keyFromPassphrase(passphrase: string, salt: Uint8Array): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const options = { ...SCRYPT_COST, maxmem: SCRYPT_MAX_MEMORY };
    scrypt(passphrase.normalize("NFKC"), salt, KEY_BYTES, options, (error, key) =>
      error ? reject(error) : resolve(key),
    );
  });
}
