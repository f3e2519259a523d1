export const HTTP_STATUS = {
  invalid_request: 400,
  unauthorized: 401,
  forbidden: 403,
  not_found: 404,
  method_not_allowed: 405,
  request_key_reused: 409,
  wrong_state: 409,
  stale: 409,
  too_large: 413,
  rate_limited: 429,
  merchant_unreachable: 502,
  unavailable: 503,
} as const;

export type ErrorCode = keyof typeof HTTP_STATUS;

export interface Issue {
  path: string;
  message: string;
}

interface ErrorExtras {
  issues?: Issue[];
  retryAfterSeconds?: number;
  /** More fields for the JSON error reply. */
  fields?: Record<string, unknown>;
  cause?: unknown;
}

/** A refusal that is safe to show: its message says what is wrong and what to do. */
export class TripwireError extends Error {
  override readonly name = "TripwireError";

  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly extras: ErrorExtras = {},
  ) {
    super(message, { cause: extras.cause });
  }
}

/** Next loads several copies of a module, so `instanceof` cannot be trusted. */
export function isTripwireError(error: unknown): error is TripwireError {
  return error instanceof Error && error.name === "TripwireError";
}

/** The innermost message. Drizzle's outer one quotes the bound parameters, which may be secret. */
export function messageOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  return error.cause instanceof Error && !isTripwireError(error) ? messageOf(error.cause) : error.message;
}
