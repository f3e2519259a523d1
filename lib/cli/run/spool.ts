import { randomUUID } from "node:crypto";
import { type FileHandle, open, unlink } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { KB, MB } from "@/lib/core/bytes";
import { messageOf, TripwireError } from "@/lib/core/errors";

const READ_BYTES = 256 * KB;

/** A copy of a request's body, in case it has to be sent again. A body that cannot be kept fails only then. */
export class Spool {
  private file?: FileHandle;
  private failure?: TripwireError;
  size = 0;

  constructor(private readonly limitMb: number) {}

  async append(chunk: Buffer): Promise<void> {
    this.size += chunk.length;
    if (this.size > this.limitMb * MB) {
      const message = `The request's body is over ${this.limitMb} MB. Raise --max-body-mb to pay for it.`;
      this.failure ??= new TripwireError("too_large", message);
    }
    if (this.failure) return;
    try {
      this.file ??= await openNameless();
      await this.file.appendFile(chunk);
    } catch (error) {
      const message = `The request's body could not be kept in ${tmpdir()} (${messageOf(error)}). Make room, or set TMPDIR.`;
      this.failure = new TripwireError("unavailable", message);
    }
  }

  get isWhole(): boolean {
    return !this.failure;
  }

  /** Throws unless the whole body was kept. */
  replay(): AsyncIterable<Buffer> {
    if (this.failure) throw this.failure;
    return this.chunks();
  }

  async close(): Promise<void> {
    await this.file?.close();
  }

  // A read stream would close the file when its request is aborted.
  private async *chunks(): AsyncIterable<Buffer> {
    for (let position = 0; this.file && position < this.size; position += READ_BYTES) {
      const { buffer, bytesRead } = await this.file.read({ buffer: Buffer.allocUnsafe(READ_BYTES), position });
      yield buffer.subarray(0, bytesRead);
    }
  }
}

/** The file loses its name at once, so nothing is left behind however the process ends. */
async function openNameless(): Promise<FileHandle> {
  const path = join(tmpdir(), `tripwire-body-${randomUUID()}`);
  const file = await open(path, "wx+", 0o600);
  await unlink(path);
  return file;
}
