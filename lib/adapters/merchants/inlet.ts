import { KB } from "@/lib/core/bytes";

const FULL_AT_BYTES = 512 * KB;

/** Holds what a connection has delivered until its one reader takes it. A `Readable` costs more than a short answer does. */
export class Inlet {
  private chunks: Buffer[] = [];
  private bytes = 0;
  private hasEnded = false;
  private wake: (() => void) | undefined;

  constructor(private readonly onRoom: () => void) {}

  /** False when the connection should pause until `onRoom`. */
  push(chunk: Buffer): boolean {
    this.chunks.push(chunk);
    this.bytes += chunk.length;
    this.wake?.();
    return this.bytes < FULL_AT_BYTES;
  }

  end(): void {
    this.hasEnded = true;
    this.wake?.();
  }

  /** All that has come since the last call. Undefined at the end. */
  async take(): Promise<Buffer | undefined> {
    while (this.bytes === 0 && !this.hasEnded) await new Promise<void>((resolve) => (this.wake = resolve));
    const { chunks, bytes } = this;
    [this.chunks, this.bytes] = [[], 0];
    if (bytes >= FULL_AT_BYTES) this.onRoom();
    if (bytes === 0) return undefined;
    return chunks.length === 1 ? chunks[0] : Buffer.concat(chunks, bytes);
  }
}
