import { z } from "zod";
import { type CallResult, callService, quoteService, type ServiceReply } from "@/lib/adapters/service-call";

export interface ReppoOptions {
  baseUrl: string;
  kind: "api_key" | "credit_token";
  secret: string;
  pollMs?: number;
  deadlineMs?: number;
  requestTimeoutMs?: number;
}

export const CREDITS_PER_EVALUATION = 440;
/** One USDC buys 2,000 credits. */
export const MICROS_PER_CREDIT = 500;

/** Each kind of secret has its own family of paths. */
export function evaluationsPath({ kind }: ReppoOptions): string {
  return kind === "api_key" ? "/api/v1/agents/evals" : "/api/v1/x402/evals";
}

export function secretSetting({ kind }: ReppoOptions): string {
  return kind === "api_key" ? "REPPO_API_KEY" : "REPPO_CREDIT_TOKEN";
}

export function callReppo(options: ReppoOptions, path: string, body?: object): Promise<CallResult> {
  return callService(options.baseUrl.replace(/\/+$/, "") + path, {
    headers: { authorization: `Bearer ${options.secret}` },
    json: body,
    timeoutMs: options.requestTimeoutMs,
  });
}

/** The text of a JSON error reply. An unknown path answers in HTML and has none. */
export function errorOf({ json }: ServiceReply, { secret }: ReppoOptions): string | undefined {
  const error = z.object({ error: z.string() }).safeParse(json).data?.error;
  return error && quoteService(error, secret);
}
