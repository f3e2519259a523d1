import type { ModelEndpoint } from "@/lib/config/models";
import type { Micros } from "@/lib/core/money/usd";

export const DEFAULT_TIMEOUT_MS = 90_000;

export function apiRoot(endpoint: ModelEndpoint): string {
  return endpoint.apiRoot ?? `${endpoint.baseUrl.replace(/\/+$/, "").replace(/\/v1$/, "")}/v1`;
}

/** What a receipt calls it. Only SERV is called SERV. */
export function endpointName({ label, dialect, model }: ModelEndpoint): string {
  return label ?? (dialect === "serv" ? "SERV" : model);
}

export function modelId({ dialect, model, features }: ModelEndpoint): string {
  return dialect === "serv" && features ? `${model}-serv-${features}` : model;
}

export function tokenCostMicros({ priceIn = 0, priceOut = 0 }: ModelEndpoint, input = 0, output = 0): Micros {
  return Math.round(input * priceIn + output * priceOut);
}
