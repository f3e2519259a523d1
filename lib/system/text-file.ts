import { readFileSync, statSync } from "node:fs";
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
