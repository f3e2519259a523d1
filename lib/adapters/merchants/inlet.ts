import { KB } from "@/lib/core/bytes";

/** Large pieces are quicker, but cost many times their size until they are collected, so open inlets share this much. */
const SHARED_BYTES = 512 * KB;
const LEAST_BYTES = 48 * KB;

let open = 0;

/** Holds what a connection has delivered until its one reader takes it. A `Readable` costs more than a short answer does. */
export class Inlet {
  private chunks: Buffer[] = [];
  private bytes = 0;
  private isFull = false;
  private hasEnded = false;
  private wake: (() => void) | undefined;

  constructor(private readonly onRoom: () => void) {
    open++;
  }

  /** False when the connection should pause until `onRoom`. */
  push(chunk: Buffer): boolean {
    this.chunks.push(chunk);
    this.bytes += chunk.length;
    this.wake?.();
    this.isFull ||= this.bytes >= Math.max(LEAST_BYTES, SHARED_BYTES / open);
    return !this.isFull;
  }

  /** Call it once, however the answer ends. */
  end(): void {
    open--;
    this.hasEnded = true;
    this.wake?.();
  }

  /** All that has come since the last call. Undefined at the end. */
  async take(): Promise<Buffer | undefined> {
    while (this.bytes === 0 && !this.hasEnded) await new Promise<void>((resolve) => (this.wake = resolve));
    const { chunks, bytes, isFull } = this;
    [this.chunks, this.bytes, this.isFull] = [[], 0, false];
    if (isFull) this.onRoom();
    if (bytes === 0) return undefined;
    return chunks.length === 1 ? chunks[0] : Buffer.concat(chunks, bytes);
  }
}
