import { pipeline, Readable, type Transform } from "node:stream";
import { ReadableStream as WebStream } from "node:stream/web";
import { createBrotliDecompress, createUnzip } from "node:zlib";

/** A body, read once. Reading throws where it breaks off. */
export type Chunks = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

const DECOMPRESSORS = new Map<string, () => Transform>([
  ["gzip", createUnzip],
  ["x-gzip", createUnzip],
  ["deflate", createUnzip],
  ["br", createBrotliDecompress],
]);

/** The start of a body, and whether that is all of it. The rest is dropped. */
export async function firstBytes(chunks: Chunks, maxBytes: number): Promise<{ bytes: Buffer; isWhole: boolean }> {
  const start: Uint8Array[] = [];
  let size = 0;
  let isWhole = true;
  try {
    for await (const chunk of limited(chunks, maxBytes, () => new RangeError("past the limit"))) {
      start.push(chunk);
      size += chunk.length;
    }
  } catch {
    isWhole = false;
  }
  return { bytes: Buffer.concat(start, size), isWhole };
}

/** Passes on `maxBytes`, and throws if there is more. */
export async function* limited(chunks: Chunks, maxBytes: number, excess: () => Error): AsyncGenerator<Uint8Array> {
  let left = maxBytes;
  for await (const chunk of chunks) {
    if (left > 0) yield chunk.subarray(0, left);
    if ((left -= chunk.length) < 0) throw excess();
  }
}

/** Tells a body that could not be read from one that is corrupt, where a later step takes either for its end. */
export function watched(open: () => Chunks): { open: () => Chunks; fault?: Error } {
  const source: ReturnType<typeof watched> = {
    async *open() {
      try {
        yield* open();
      } catch (error) {
        source.fault = error as Error;
        throw error;
      }
    },
  };
  return source;
}

export async function* skipping(chunks: Chunks, bytes: number): AsyncGenerator<Uint8Array> {
  let left = bytes;
  for await (const chunk of chunks) {
    if (left < chunk.length) yield chunk.subarray(Math.max(0, left));
    left -= chunk.length;
  }
}

/** Lets the start of a body be read, until the whole of it is asked for. */
export function rewindable(chunks: Chunks): { start: Chunks; whole(): Chunks } {
  const source = (async function* () {
    yield* chunks;
  })();
  const steps: Promise<IteratorResult<Uint8Array>>[] = [];
  let isRewound = false;
  async function* start(): AsyncGenerator<Uint8Array> {
    while (!isRewound) {
      const next = source.next();
      steps.push(next);
      const step = await next;
      if (step.done) return;
      yield step.value;
    }
  }
  async function* whole(): AsyncGenerator<Uint8Array> {
    try {
      for (let step = await steps.shift(); step && !step.done; step = await steps.shift()) yield step.value;
      yield* source;
    } finally {
      void source.return().catch(() => undefined);
    }
  }
  return { start: start(), whole: () => ((isRewound = true), whole()) };
}

/** Undoes a `Content-Encoding`. An unknown one is left as it is. */
export function decoded(chunks: Chunks, encoding: string | undefined): Chunks {
  const decompressor = DECOMPRESSORS.get(encoding?.trim().toLowerCase() ?? "");
  // A fault in the pipeline reaches the reader through the last stream.
  return decompressor
    ? pipeline(Readable.from(chunks, { objectMode: false }), decompressor(), () => undefined)
    : chunks;
}

/** For the body of a `Response`. It is read only as fast as the client reads. */
export function streamOf(chunks: Chunks): ReadableStream<Uint8Array> {
  return WebStream.from(chunks) as ReadableStream<Uint8Array>;
}
