import { createCipheriv, createDecipheriv, randomBytes } from "node:crypto";
import { type FileHandle, open } from "node:fs/promises";
import { TripwireError } from "@/lib/core/errors";
import { CIPHER, IV_BYTES, keyFromPassphrase, SALT_BYTES, TAG_BYTES } from "@/lib/system/passphrase";

/*
 * A header (magic, version, salt), then frames (length, ciphertext, tag), of which the last is empty. A frame's nonce
 * is its position and every tag covers the header, so none can be changed, moved, dropped or taken from another file.
 */

const MAGIC = Buffer.from("TRIPWIRE BACKUP\n");
const VERSION = 1;
const HEADER_BYTES = MAGIC.length + 1 + SALT_BYTES;
const LENGTH_BYTES = 4;
const POSITION_BYTES = 6;
export const MAX_CHUNK_BYTES = 1024 * 1024;

function nonceAt(position: number): Buffer {
  const nonce = Buffer.alloc(IV_BYTES);
  nonce.writeUIntBE(position, IV_BYTES - POSITION_BYTES, POSITION_BYTES);
  return nonce;
}

/** The bytes of an archive of these chunks. The salt is new each time, so no key meets a nonce twice. */
export async function* encryptChunks(
  chunks: AsyncIterable<Buffer> | Iterable<Buffer>,
  passphrase: string,
): AsyncGenerator<Buffer> {
  const salt = randomBytes(SALT_BYTES);
  const header = Buffer.concat([MAGIC, Buffer.of(VERSION), salt]);
  const key = await keyFromPassphrase(passphrase, salt);
  let position = 0;
  function frame(chunk: Buffer): Buffer {
    const length = Buffer.alloc(LENGTH_BYTES);
    length.writeUInt32BE(chunk.length);
    const cipher = createCipheriv(CIPHER, key, nonceAt(position++)).setAAD(header);
    return Buffer.concat([length, cipher.update(chunk), cipher.final(), cipher.getAuthTag()]);
  }
  yield header;
  for await (const chunk of chunks) if (chunk.length > 0) yield frame(chunk);
  yield frame(Buffer.alloc(0));
}

async function readUpTo(file: FileHandle, length: number): Promise<Buffer> {
  const buffer = Buffer.alloc(length);
  let filled = 0;
  while (filled < length) {
    const { bytesRead } = await file.read(buffer, filled, length - filled, null);
    if (bytesRead === 0) break;
    filled += bytesRead;
  }
  return buffer.subarray(0, filled);
}

/** Each chunk is authentic when it is yielded. The archive is whole only if the generator ends without throwing. */
export async function* decryptChunks(path: string, passphrase: string): AsyncGenerator<Buffer> {
  const refusal = (problem: string): TripwireError =>
    new TripwireError("invalid_request", `${path} ${problem} Nothing was restored.`);
  const damaged = refusal("is damaged or incomplete. Use another copy.");
  const file = await open(path);
  async function take(length: number): Promise<Buffer> {
    const bytes = await readUpTo(file, length);
    if (bytes.length < length) throw damaged;
    return bytes;
  }
  try {
    const header = await readUpTo(file, HEADER_BYTES);
    if (!header.subarray(0, MAGIC.length).equals(MAGIC))
      throw refusal("is not a Tripwire backup. Name a file that `tripwire backup` wrote.");
    if (header.length < HEADER_BYTES) throw damaged;
    if (header[MAGIC.length] !== VERSION)
      throw refusal("is damaged, or a newer release wrote it. Upgrade Tripwire, or use another copy.");
    const key = await keyFromPassphrase(passphrase, header.subarray(-SALT_BYTES));
    for (let position = 0; ; position++) {
      const length = (await take(LENGTH_BYTES)).readUInt32BE();
      if (length > MAX_CHUNK_BYTES) throw damaged;
      const decipher = createDecipheriv(CIPHER, key, nonceAt(position)).setAAD(header);
      const chunk = decipher.update(await take(length));
      decipher.setAuthTag(await take(TAG_BYTES));
      try {
        decipher.final();
      } catch {
        throw position === 0 ? refusal("does not open: the passphrase is wrong, or the file is damaged.") : damaged;
      }
      if (length === 0) break;
      yield chunk;
    }
    if ((await readUpTo(file, 1)).length > 0) throw damaged;
  } finally {
    await file.close();
  }
}
