import { randomUUID } from "node:crypto";
import type { CallToolResult } from "@modelcontextprotocol/server";
import { fingerprintOf } from "@/lib/core/json";
import { HOUR } from "@/lib/core/time";

export const KEPT_FOR_MS = HOUR;

const SHARED_KEY =
  "An identical call without a requestKey had no answer yet, so the two are one payment. " +
  "To buy the same thing twice, give each purchase a requestKey of your own.";

/** The keys of calls that have had no answer, by a digest of the call. */
export interface MintedKeys {
  /** Returns the key that is kept for this call, which is `fresh` if there was none. */
  keep(digest: string, fresh: string): Promise<string>;
  forget(digest: string, key: string): Promise<void>;
}

export function keysInMemory(): MintedKeys {
  const kept = new Map<string, { key: string; expiresAt: number }>();
  return {
    async keep(digest, fresh) {
      const now = performance.now();
      for (const [old, { expiresAt }] of kept) if (expiresAt <= now) kept.delete(old);
      const entry = kept.get(digest) ?? { key: fresh, expiresAt: now + KEPT_FOR_MS };
      kept.set(digest, entry);
      return entry.key;
    },
    async forget(digest, key) {
      if (kept.get(digest)?.key === key) kept.delete(digest);
    },
  };
}

/**
 * Pays for a call that brought no request key. An agent that hears nothing calls again, and cannot send a key that it
 * was never told, so the same call gets the same key until one of them has been answered.
 */
export async function payWithMintedKey(
  keys: MintedKeys,
  { intent, signal }: { intent: object; signal: AbortSignal },
  pay: (requestKey: string) => Promise<CallToolResult>,
): Promise<CallToolResult> {
  const [digest, fresh] = [fingerprintOf(intent), randomUUID()];
  const requestKey = await keys.keep(digest, fresh);
  const result = await pay(requestKey);
  if (!result.structuredContent) return result;
  // A key that lingers only makes a later call share it. Failing here would hide a payment that was made.
  if (!signal.aborted) await keys.forget(digest, requestKey).catch(() => undefined);
  if (requestKey === fresh) return result;
  const decision = result.structuredContent as { guidance: string };
  const [first, ...rest] = result.content;
  return {
    ...result,
    content: first?.type === "text" ? [{ ...first, text: `${first.text}\n${SHARED_KEY}` }, ...rest] : result.content,
    structuredContent: { ...decision, guidance: `${decision.guidance} ${SHARED_KEY}` },
  };
}
