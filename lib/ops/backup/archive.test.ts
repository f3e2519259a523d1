import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "@/e2e/support/store";
import { decryptChunks, encryptChunks } from "./archive";

const PASSPHRASE = "a long enough passphrase";
const parts: Buffer[] = [];
for await (const part of encryptChunks(
  ["one", "two", "six"].map((text) => Buffer.from(text)),
  PASSPHRASE,
))
  parts.push(part);
const whole = Buffer.concat(parts);
const arranged = (...order: number[]) => Buffer.concat(order.map((place) => parts[place]!));
const flipped = (at: number) => whole.map((byte, place) => (place === at ? byte ^ 1 : byte));

async function read(bytes: Uint8Array, passphrase = PASSPHRASE) {
  const path = join(scratchFolder(), "file");
  writeFileSync(path, bytes);
  const chunks = [];
  for await (const chunk of decryptChunks(path, passphrase)) chunks.push(String(chunk));
  return chunks;
}

test("only the passphrase gives the chunks back", async () => {
  expect(await read(whole)).toEqual(["one", "two", "six"]);
  await expect(read(whole, "another passphrase")).rejects.toThrow(/passphrase is wrong/);
});

test.each([
  ["nothing in it", Buffer.alloc(0), /not a Tripwire backup/],
  ["another version", flipped(16), /newer release/],
  ["a changed salt", flipped(20), /damaged/],
  ["a huge length", flipped(33), /damaged/],
  ["a changed last byte", flipped(whole.length - 1), /damaged/],
  ["swapped chunks", arranged(0, 1, 3, 2, 4), /damaged/],
  ["a dropped chunk", arranged(0, 1, 2, 4), /damaged/],
  ["its end cut between chunks", arranged(0, 1, 2, 3), /incomplete/],
  ["bytes after its end", arranged(0, 1, 2, 3, 4, 4), /damaged/],
])("an archive with %s is refused", (_name, bytes, problem) => expect(read(bytes)).rejects.toThrow(problem));
