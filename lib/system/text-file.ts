import { readFileSync, statSync } from "node:fs";

function encodingOf(bytes: Uint8Array): string {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return "utf-16le";
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return "utf-16be";
  // Without a mark, the zero half of an ASCII first character gives UTF-16 away.
  if (bytes.length >= 2 && bytes[1] === 0) return "utf-16le";
  if (bytes.length >= 2 && bytes[0] === 0) return "utf-16be";
  return "utf-8";
}

/** Text as editors and shells save it: UTF-8, UTF-16 or Windows-1252, with or without a byte order mark. */
export function decodeText(bytes: Uint8Array): string {
  try {
    return new TextDecoder(encodingOf(bytes), { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}

/** Reads a file that a person edits, with every line ending made `\n`. */
export function readTextFile(path: string, maxBytes: number): string {
  if (statSync(path).size > maxBytes) throw new Error(`it is larger than the limit of ${maxBytes / 1024} KB`);
  return decodeText(readFileSync(path)).replace(/\r\n?/g, "\n");
}
