import { readFileSync } from "node:fs";
import { type FileHandle, open } from "node:fs/promises";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { scratchFolder } from "@/e2e/support/store";
import { sha256 } from "@/lib/core/json";
import { Spool } from "./spool";

test.each([1, 2])("what is kept matches its digest when the disk fills during write %i", async (failing) => {
  const folder = scratchFolder();
  const handle = await open(join(folder, "any"), "w");
  await handle.close();
  let writes = 0;
  const spy = vi.spyOn(Object.getPrototypeOf(handle), "appendFile");
  onTestFinished(() => spy.mockRestore());
  spy.mockImplementation(async function (this: FileHandle, data: Buffer) {
    const isFull = ++writes === failing;
    await this.write(isFull ? data.subarray(0, 100) : data);
    if (isFull) throw new Error("no space left on device");
  });

  const spool = await new Spool(folder).fill([1, 2, 3].map((byte) => Buffer.alloc(20_000, byte)));
  onTestFinished(() => spool.release());
  if (!spool.inMemory) await spool.moveTo("kept");
  const kept = spool.inMemory ?? readFileSync(join(folder, "kept"));
  expect([spool.fault?.message, spool.bytes]).toEqual(["no space left on device", failing * 20_000]);
  expect([kept.length, sha256(kept)]).toEqual([spool.bytes, spool.sha256]);
});
