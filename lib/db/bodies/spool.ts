import { KB } from "@/lib/core/bytes";
import type { Chunks } from "@/lib/system/streams";
import { createHash, randomUUID } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { type FileHandle, mkdir, open, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { Readable } from "node:stream";

export const IN_MEMORY_BYTES = 32 * KB;
const READ_BYTES = 256 * KB;

export const SPOOL_FILE = /^tripwire-[\w-]{36}\.part$/;

/**
 * A body on its way through: in memory while it is small, then in a temporary file. Readers follow the writer at
 * their own pace, so a slow one holds up nobody and memory does not grow with the body.
 */
export class Spool {
  bytes = 0;
  /** Set once the body has ended, whole or not. */
  sha256 = "";
  /** Why it broke off. */
  fault: Error | undefined;

  private memory = Buffer.alloc(0);
  /** The chunk that came last, so that a reader who keeps up never waits for the file. */
  private latest: Uint8Array = this.memory;
  private file: { handle: FileHandle; path: string } | undefined;
  private readonly progress = new EventEmitter().setMaxListeners(0);
  /** The owner, until `release`, and each open reader. */
  private users = 1;

  constructor(private readonly folder: string) {}

  /** The whole body, if it is small, or broke off before any of it was safely in the file. */
  get inMemory(): Buffer | undefined {
    return this.bytes > this.memory.length ? undefined : this.memory;
  }

  /** Never rejects: what arrived before a fault is kept, since it may have been paid for. */
  async fill(source: Chunks): Promise<this> {
    const hash = createHash("sha256");
    try {
      for await (const chunk of source) {
        await this.append(chunk);
        hash.update(chunk);
        this.bytes += chunk.length;
        this.latest = chunk;
        this.progress.emit("progress");
      }
    } catch (error) {
      this.fault = error instanceof Error ? error : new Error(String(error));
    }
    this.sha256 = hash.digest("hex");
    this.latest = Buffer.alloc(0);
    this.progress.emit("progress");
    return this;
  }

  /** All that has arrived and will arrive. It ends quietly at a fault, and must be read to its end or destroyed. */
  read(): Readable {
    this.users++;
    return Readable.from(this.follow(), { objectMode: false }).once("close", () => this.release());
  }

  /** Whether the body ends whole at `bytes`, with nothing more arriving. */
  async endsAt(bytes: number): Promise<boolean> {
    while (this.bytes === bytes && !this.sha256) await once(this.progress, "progress");
    return this.bytes === bytes && !this.fault;
  }

  /** Up to `length` of the bytes that have arrived. */
  async slice(start: number, length: number): Promise<Buffer> {
    const end = Math.min(this.bytes, start + length);
    if (!this.file || end <= this.memory.length) return this.memory.subarray(start, end);
    const buffer = Buffer.allocUnsafe(end - start);
    const { bytesRead } = await this.file.handle.read(buffer, 0, buffer.length, start);
    if (bytesRead < buffer.length) throw new Error("A body's temporary file was cut short");
    return buffer;
  }

  /** Makes the file durable under a new name. Readers go on undisturbed. */
  async moveTo(name: string): Promise<void> {
    if (!this.file) throw new Error("A body in memory has no file to move");
    // A write that failed may have left part of a chunk, which the digest does not cover.
    if (this.fault) await this.file.handle.truncate(this.bytes);
    await this.file.handle.sync();
    await rename(this.file.path, join(this.folder, name));
    // The new name is durable only once its folder is synced, which Windows neither allows nor needs.
    if (process.platform === "win32") return;
    const folder = await open(this.folder, "r");
    await folder.sync().finally(() => folder.close());
  }

  release(): void {
    if (--this.users > 0 || !this.file) return;
    const { handle, path } = this.file;
    // A file left behind is swept up by the store.
    handle
      .close()
      .then(() => rm(path, { force: true }))
      .catch(() => undefined);
  }

  private async append(chunk: Uint8Array): Promise<void> {
    if (this.file) return this.file.handle.appendFile(chunk);
    const joined = Buffer.concat([this.memory, chunk]);
    if (joined.length <= IN_MEMORY_BYTES) return void (this.memory = joined);
    await mkdir(this.folder, { recursive: true, mode: 0o700 });
    const path = join(/* turbopackIgnore: true */ this.folder, `tripwire-${randomUUID()}.part`);
    this.file = { handle: await open(path, "ax+", 0o600), path };
    await this.file.handle.appendFile(joined);
  }

  private async *follow(): AsyncGenerator<Uint8Array> {
    for (let at = 0; at < this.bytes || !this.sha256;) {
      if (at === this.bytes) {
        await once(this.progress, "progress");
        continue;
      }
      const chunk = at + this.latest.length === this.bytes ? this.latest : await this.slice(at, READ_BYTES);
      at += chunk.length;
      yield chunk;
    }
  }
}
