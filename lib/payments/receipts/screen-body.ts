import { sanitizeBody, type Sanitized, type SanitizeMode } from "@/lib/screening/sanitize";
import { KB, MB } from "@/lib/core/bytes";
import { type Chunks, firstBytes, limited } from "@/lib/system/streams";
import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";

/** How much of an answer is screened. */
export const SCREENED_BYTES = 10 * MB;
const SMALL_BYTES = 64 * KB;
/** Between stretches of a long scan: time enough for another payment to take several steps. */
const PAUSE_MS = 10;

/** Long scans take turns, so that the memory they hold does not grow with their number. */
const inTurn = pLimit(1);

type Screened = Sanitized & { isWhole: boolean };

/** The one buffer that long scans read into. A fresh one for each would pile up between garbage collections. */
let shared: Buffer | undefined;

async function readIntoShared(chunks: Chunks): Promise<{ bytes: Buffer; isWhole: boolean }> {
  shared ??= Buffer.allocUnsafeSlow(SCREENED_BYTES);
  let size = 0;
  try {
    for await (const chunk of limited(chunks, SCREENED_BYTES, () => new RangeError("past the limit"))) {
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
  take: (screened: Screened) => Result,
): Promise<Result> {
  const screen = async ({ bytes, isWhole }: { bytes: Buffer; isWhole: boolean }) =>
    take({
      ...(await sanitizeBody(bytes, contentType, mode, () => sleep(PAUSE_MS))),
      isWhole: isWhole || bytes.length < SCREENED_BYTES,
    });
  const start = await firstBytes(open(), SMALL_BYTES);
  if (start.bytes.length < SMALL_BYTES) return screen(start);
  return inTurn(async () => screen(await readIntoShared(open())));
}

/** Screens the start of a body. `isWhole` says whether that was all of it. */
export function screenBody(open: () => Chunks, contentType: string, mode: SanitizeMode): Promise<Screened> {
  return screenStart(open, contentType, mode, (screened) => ({ ...screened, body: Buffer.from(screened.body) }));
}

/** The same for a body that is kept elsewhere: the result's own is empty unless something was found. */
export function screenStored(open: () => Chunks, contentType: string, mode: SanitizeMode): Promise<Screened> {
  return screenStart(open, contentType, mode, (screened) =>
    screened.kinds.length > 0 ? screened : { ...screened, body: new Uint8Array() },
  );
}

/** Someone else's text, with its suspicious passages removed or marked. JSON stays JSON. */
export async function screenText(text: string): Promise<string> {
  const { body } = await screenBody(() => [Buffer.from(text)], "text/plain", "remove");
  return Buffer.from(body).toString();
}
