import type { Sanitized, SanitizeMode } from "@/lib/screening/sanitize";
import { KB, MB } from "@/lib/core/bytes";
import { type Chunks, firstBytes, limited } from "@/lib/system/streams";
import pLimit from "p-limit";
import { scanAside, scanHere } from "./long-scans";

/** How much of an answer is screened. */
export const SCREENED_BYTES = 10 * MB;
const SAMPLE_BYTES = MB;
const SMALL_BYTES = 64 * KB;
const MAX_WAITING_SCANS = 200;

/** Long scans take turns, so that the memory they hold does not grow with their number. */
const inTurn = pLimit(1);

/** Why another answer could not be screened in good time, if it could not. */
export function screeningBacklog(): string | undefined {
  if (inTurn.pendingCount < MAX_WAITING_SCANS) return undefined;
  return `${MAX_WAITING_SCANS} long answers are waiting to be screened. Try again in a minute.`;
}

/**
 * How much of a stored answer is screened. One too long to be screened whole gets only its start done, which covers its
 * excerpt: ten times the memory and seconds of CPU would still leave the rest unread.
 */
export function screenedBytesOf(storedBytes = 0): number {
  return storedBytes > SCREENED_BYTES ? SAMPLE_BYTES : SCREENED_BYTES;
}

type Screened = Sanitized & { isWhole: boolean };

/** The one buffer that long scans read into, and their thread shares. A fresh one for each would pile up between garbage collections. */
let shared: Buffer | undefined;

async function readIntoShared(chunks: Chunks, maxBytes: number): Promise<{ bytes: Buffer; isWhole: boolean }> {
  shared ??= Buffer.from(new SharedArrayBuffer(SCREENED_BYTES));
  let size = 0;
  try {
    for await (const chunk of limited(chunks, maxBytes, () => new RangeError("past the limit"))) {
      shared.set(chunk, size);
      size += chunk.length;
    }
    return { bytes: shared.subarray(0, size), isWhole: true };
  } catch {
    return { bytes: shared.subarray(0, size), isWhole: false };
  }
}

/** `take` runs before the next scan, which overwrites a long body that was left untouched. */
async function screenStart<Result>(
  open: () => Chunks,
  contentType: string,
  mode: SanitizeMode,
  maxBytes: number,
  take: (screened: Screened) => Result,
): Promise<Result> {
  const screen = async (scan: typeof scanHere, { bytes, isWhole }: { bytes: Buffer; isWhole: boolean }) =>
    take({ ...(await scan({ bytes, contentType, mode })), isWhole: isWhole || bytes.length < maxBytes });
  const start = await firstBytes(open(), SMALL_BYTES);
  if (start.bytes.length < SMALL_BYTES) return screen(scanHere, start);
  return inTurn(async () => screen(scanAside, await readIntoShared(open(), maxBytes)));
}

/** Screens the start of a body. `isWhole` says whether that was all of it. */
export function screenBody(
  open: () => Chunks,
  contentType: string,
  mode: SanitizeMode,
  maxBytes = SCREENED_BYTES,
): Promise<Screened> {
  return screenStart(open, contentType, mode, maxBytes, (screened) => ({
    ...screened,
    body: Buffer.from(screened.body),
  }));
}

/** The same for a body that is kept elsewhere: the result's own is empty unless something was found. */
export function screenStored(
  open: () => Chunks,
  contentType: string,
  mode: SanitizeMode,
  storedBytes: number,
): Promise<Screened> {
  return screenStart(open, contentType, mode, screenedBytesOf(storedBytes), (screened) =>
    screened.kinds.length > 0 ? screened : { ...screened, body: new Uint8Array() },
  );
}

/** Someone else's text, with its suspicious passages removed or marked. JSON stays JSON. */
export async function screenText(text: string): Promise<string> {
  const { body } = await screenBody(() => [Buffer.from(text)], "text/plain", "remove");
  return Buffer.from(body).toString();
}
