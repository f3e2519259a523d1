import { createDecipheriv } from "node:crypto";
import { open } from "node:fs/promises";
import { CIPHER, IV_BYTES, keyFromPassphrase, SALT_BYTES, TAG_BYTES } from "@/lib/system/passphrase";
import { refusal } from "./refusals";

/*
 * Reads the backups of release 0.1.0: a header (magic, version, salt), then frames (length, ciphertext, tag), of which
 * the first is the manifest and the last is empty. A frame's nonce is its position, and every tag covers the header.
 */

export const FIRST_MAGIC = "TRIPWIRE BACKUP\n";
const HEADER_BYTES = FIRST_MAGIC.length + 1 + SALT_BYTES;
const LENGTH_BYTES = 4;
const POSITION_BYTES = 6;
const MAX_FRAME_BYTES = 1024 * 1024;

export async function* decryptFirstFormat(path: string, passphrase: string): AsyncGenerator<Buffer> {
  const file = await open(path);
  async function take(length: number): Promise<Buffer> {
    const { buffer, bytesRead } = await file.read(Buffer.alloc(length), 0, length);
    if (bytesRead < length) throw refusal(path, "damaged");
    return buffer;
  }
  try {
    const header = await take(HEADER_BYTES);
    const key = await keyFromPassphrase(passphrase, header.subarray(-SALT_BYTES));
    const nonce = Buffer.alloc(IV_BYTES);
    for (let position = 0; ; position++) {
      const length = (await take(LENGTH_BYTES)).readUInt32BE();
      if (length > MAX_FRAME_BYTES) throw refusal(path, "damaged");
      nonce.writeUIntBE(position, IV_BYTES - POSITION_BYTES, POSITION_BYTES);
      const decipher = createDecipheriv(CIPHER, key, nonce).setAAD(header);
      const chunk = decipher.update(await take(length));
      decipher.setAuthTag(await take(TAG_BYTES));
      try {
        decipher.final();
      } catch {
        throw refusal(path, position === 0 ? "locked" : "damaged");
      }
      if (length === 0) break;
      yield chunk;
    }
    if ((await file.read()).bytesRead > 0) throw refusal(path, "damaged");
  } finally {
    await file.close();
  }
}
