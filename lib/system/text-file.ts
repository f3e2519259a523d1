import { existsSync, mkdirSync, readFileSync, realpathSync, renameSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { TripwireError } from "@/lib/core/errors";

/** UTF-8, or the UTF-16 that Windows shells write, which has a byte order mark. Nothing is guessed. */
export function decodeText(bytes: Uint8Array, what: string): string {
  try {
    return new TextDecoder(getBOMEncoding(bytes) ?? "utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new TripwireError("invalid_request", `${what} is not UTF-8 text; convert it to UTF-8`);
  }
}

/** Reads a file that a person edits, with every line ending made `\n`. */
export function readTextFile(path: string, maxBytes: number): string {
  if (statSync(path).size > maxBytes) throw new Error(`it is larger than the limit of ${maxBytes / 1024} KB`);
  return decodeText(readFileSync(path), "it").replace(/\r\n?/g, "\n");
}

/** Writes through a link to its target, and whole or not at all. It keeps its permissions unless `mode` is given. */
export function replaceTextFile(path: string, text: string, mode?: number): void {
  const target = existsSync(path) ? realpathSync(path) : path;
  mkdirSync(dirname(target), { recursive: true });
  const draft = `${target}.${crypto.randomUUID()}.tmp`;
  writeFileSync(draft, text, { mode: mode ?? statSync(target, { throwIfNoEntry: false })?.mode, flush: true });
  renameSync(draft, target);
}
