import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { describe, expect, test } from "vitest";
import { BACKUP_FILE, BACKUP_PASSPHRASE, RELEASES_FOLDER } from "@/e2e/release/recording";
import { scratchFolder } from "@/e2e/support/store";
import { decryptArchive, encryptArchive } from "./archive";

/** Longer than one of age's chunks, as is the database. */
const manifest = { anchor: "line\n".repeat(20_000) };
const database = Buffer.alloc(200_000, "SQLite\n");
const current = await buffer(await encryptArchive(manifest, Readable.from([database]), BACKUP_PASSPHRASE));
const released = readFileSync(join(RELEASES_FOLDER, "0.1.0", BACKUP_FILE));

async function read(bytes: Uint8Array, passphrase = BACKUP_PASSPHRASE) {
  const path = join(scratchFolder(), "file");
  writeFileSync(path, bytes);
  const chunks = [];
  for await (const chunk of decryptArchive(path, passphrase)) chunks.push(Buffer.from(chunk));
  return { manifest: JSON.parse(String(chunks[0])), database: Buffer.concat(chunks.slice(1)) };
}

test("an archive is an age file that gives back its manifest and database", async () => {
  expect(String(current.subarray(0, 32))).toBe("age-encryption.org/v1\n-> scrypt ");
  const back = await read(current);
  expect([back.manifest, back.database.equals(database)]).toEqual([manifest, true]);
});

test("any other file is refused", () => expect(read(Buffer.alloc(0))).rejects.toThrow(/not a Tripwire backup/));

describe.each([
  { format: "age", whole: current, lastChunkBytes: ((JSON.stringify(manifest).length + 1 + 200_000) % 65_536) + 16 },
  { format: "0.1.0", whole: released, lastChunkBytes: 20 },
])("an archive in the $format format", ({ whole, lastChunkBytes }) => {
  const flipped = (at: number) => whole.map((byte, place) => (place === at ? byte ^ 1 : byte));

  test("needs its passphrase", () => expect(read(whole, "another one")).rejects.toThrow(/passphrase is wrong/));

  test.each([
    ["a changed header", flipped(33)],
    ["a changed last byte", flipped(whole.length - 1)],
    ["its end cut between chunks", whole.subarray(0, -lastChunkBytes)],
    ["bytes after its end", Buffer.concat([whole, Buffer.of(0)])],
  ])("is refused with %s", (_name, bytes) => expect(read(bytes)).rejects.toThrow(/damaged/));
});
