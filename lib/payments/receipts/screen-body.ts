import { sanitizeBody, type Sanitized, type SanitizeMode } from "@/lib/screening/sanitize";
import { KB, MB } from "@/lib/core/bytes";
import { type Chunks, firstBytes } from "@/lib/system/streams";
import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";

/** How much of an answer is screened. */
export const SCREENED_BYTES = 10 * MB;
const SMALL_BYTES = 64 * KB;
/** Between stretches of a long scan: time enough for another payment to take several steps. */
const PAUSE_MS = 10;

/** Long scans take turns, so that the memory they hold does not grow with their number. */
const inTurn = pLimit(1);

/** Screens the start of a body. `isWhole` says whether that was all of it. */
export async function screenBody(
  open: () => Chunks,
  contentType: string,
  mode: SanitizeMode,
): Promise<Sanitized & { isWhole: boolean }> {
  const screen = async ({ bytes, isWhole }: { bytes: Buffer; isWhole: boolean }) => ({
    ...(await sanitizeBody(bytes, contentType, mode, () => sleep(PAUSE_MS))),
    isWhole: isWhole || bytes.length < SCREENED_BYTES,
  });
  const start = await firstBytes(open(), SMALL_BYTES);
  if (start.bytes.length < SMALL_BYTES) return screen(start);
  return inTurn(async () => screen(await firstBytes(open(), SCREENED_BYTES)));
}

/** Someone else's text, with its suspicious passages removed. JSON stays JSON. */
export async function screenText(text: string): Promise<string> {
  const { body } = await screenBody(() => [Buffer.from(text)], "text/plain", "remove");
  return Buffer.from(body).toString();
}
