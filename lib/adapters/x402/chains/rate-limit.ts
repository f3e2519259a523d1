import { BaseError } from "viem";

/** A 429, bare or with a JSON-RPC error as its body. */
export function isRateLimit(error: unknown): boolean {
  const is429 = (cause: unknown): boolean => cause instanceof Error && "status" in cause && cause.status === 429;
  return error instanceof BaseError && error.walk(is429) !== null;
}
