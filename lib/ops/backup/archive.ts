import { createReadStream } from "node:fs";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { Decrypter, Encrypter } from "age-encryption";
import { messageOf } from "@/lib/core/errors";
import { decryptFirstFormat, FIRST_MAGIC } from "./first-format";
import { refusal } from "./refusals";

/* An archive is an age file (https://age-encryption.org/v1) that holds one line of manifest and then the database. */

const AGE_MAGIC = "age-encryption.org/";
/** scrypt with N = 2^17 takes 128 MB, which a small server can spare. */
const WORK_FACTOR = 17;
const NEWLINE = "\n";

type Bytes = ReadableStream<Uint8Array>;

const streamOf = (chunks: AsyncIterable<Uint8Array>): Bytes =>
  Readable.toWeb(Readable.from(chunks), { strategy: { highWaterMark: 1 } }) as Bytes;

/** So that an accent typed on another keyboard gives the same key. */
const normalized = (passphrase: string): string => passphrase.normalize("NFKC");

export function encryptArchive(manifest: object, data: AsyncIterable<Uint8Array>, passphrase: string): Promise<Bytes> {
  async function* contents(): AsyncGenerator<Uint8Array> {
    yield Buffer.from(JSON.stringify(manifest) + NEWLINE);
    yield* data;
  }
  const encrypter = new Encrypter();
  encrypter.setPassphrase(normalized(passphrase));
  encrypter.setScryptWorkFactor(WORK_FACTOR);
  return encrypter.encrypt(streamOf(contents()));
}

async function* decryptAge(path: string, passphrase: string): AsyncGenerator<Uint8Array> {
  const decrypter = new Decrypter();
  decrypter.addPassphrase(normalized(passphrase));
  let manifest: Buffer | undefined = Buffer.alloc(0);
  try {
    for await (const chunk of await decrypter.decrypt(streamOf(createReadStream(path)))) {
      if (!manifest) {
        yield chunk;
        continue;
      }
      manifest = Buffer.concat([manifest, chunk]);
      const end = manifest.indexOf(NEWLINE);
      if (end < 0) continue;
      yield* [manifest.subarray(0, end), manifest.subarray(end + 1)];
      manifest = undefined;
    }
  } catch (error) {
    throw refusal(path, messageOf(error).includes("no identity matched") ? "locked" : "damaged");
  }
  if (manifest) throw refusal(path, "foreign");
}

/**
 * The manifest, then the database in chunks. Each is authentic when it is yielded, and the archive is whole only if
 * the generator ends without throwing.
 */
export async function* decryptArchive(path: string, passphrase: string): AsyncGenerator<Uint8Array> {
  const opening = String(await buffer(createReadStream(path, { end: AGE_MAGIC.length })));
  if (opening.startsWith(AGE_MAGIC)) yield* decryptAge(path, passphrase);
  else if (opening.startsWith(FIRST_MAGIC)) yield* decryptFirstFormat(path, passphrase);
  else throw refusal(path, "foreign");
}

export type OnProgress = (text: string) => void;

/** Passes chunks on, saying how many megabytes have gone by. */
export async function* counted(
  chunks: AsyncIterable<Uint8Array>,
  doing: string,
  onProgress?: OnProgress,
): AsyncGenerator<Uint8Array> {
  let bytes = 0;
  for await (const chunk of chunks) {
    bytes += chunk.length;
    onProgress?.(`${doing}: ${Math.round(bytes / 1e6)} MB`);
    yield chunk;
  }
}
