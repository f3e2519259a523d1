// Straight to the file descriptors: setting up `process.stdin` and `process.stdout` costs more than the matching does.
import { readSync, writeSync } from "node:fs";

const CHUNK_BYTES = 64 * 1024;

/** A pipe that the parent left non-blocking says EAGAIN where another would wait. */
function whenReady(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === "EOF") return 0;
      if (code !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

export function readStandardInput(): string {
  const chunks: Buffer[] = [];
  for (;;) {
    const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
    const length = whenReady(() => readSync(0, chunk));
    if (length === 0) return new TextDecoder().decode(Buffer.concat(chunks));
    chunks.push(chunk.subarray(0, length));
  }
}

export function writeLine(stream: "out" | "error", text: string): void {
  const bytes = Buffer.from(`${text}\n`);
  for (let sent = 0; sent < bytes.length;) sent += whenReady(() => writeSync(stream === "out" ? 1 : 2, bytes, sent));
}
