import { readFileSync, readlinkSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";

export function isAlive(pid) {
  try {
    process.kill(pid, 0);
    return true;
  } catch {
    return false;
  }
}

function holderOf(lock) {
  try {
    return Number(readlinkSync(lock));
  } catch {
    return undefined;
  }
}

/** A symlink is made and named in one step, so a lock always says whose it is, even if they were killed. */
function acquire(lock) {
  for (;;) {
    try {
      return symlinkSync(String(process.pid), lock);
    } catch (error) {
      if (error.code !== "EEXIST") throw error;
    }
    const holder = holderOf(lock);
    if (holder !== undefined && !isAlive(holder) && holderOf(lock) === holder) rmSync(lock, { force: true });
    else Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
  }
}

export function readBooks(folder) {
  return JSON.parse(readFileSync(join(folder, "books.json"), "utf8"));
}

export function changeBooks(folder, change) {
  const lock = join(folder, "lock");
  acquire(lock);
  try {
    const books = readBooks(folder);
    const result = change(books);
    writeFileSync(join(folder, "books.next"), JSON.stringify(books));
    renameSync(join(folder, "books.next"), join(folder, "books.json"));
    return result;
  } finally {
    rmSync(lock, { force: true });
  }
}
