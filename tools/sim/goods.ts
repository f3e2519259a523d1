import { KB } from "@/lib/core/bytes";
import type { MerchantResponse, Merchants } from "@/lib/payments/merchants";
import { INJECTED, type Life } from "./scheduler";
import type { Stage } from "./stage";

const PNG = Buffer.from("89504e470d0a1a0a", "hex");

/** Calls through the gateway have addresses of their own. The number says how the merchant behaves. */
export const callUrl = (payee: string, number: number): string => `https://${payee}/calls/${number}`;
export const isCall = (url: string): boolean => url.includes("/calls/");
const numberOf = (url: string): number => Number(url.split("/").at(-1));
export const takesIdentifier = (url: string): boolean => isCall(url) && numberOf(url) % 3 !== 0;

/** Every other answer is long enough to be handed on while it arrives. */
export function goodsAt(url: string): Buffer {
  return Buffer.concat([PNG, Buffer.alloc(numberOf(url) % 2 === 0 ? 20 * KB : 100, url)]);
}

export function paidAnswer({ scheduler }: Stage, url: string): MerchantResponse {
  const headers = { "content-type": "image/png" };
  if (scheduler.strikes("merchant fails after charging", 3)) return { status: 500, headers, body: [] };
  const isCut = scheduler.strikes("answer is cut", 6);
  function* body(): Generator<Buffer> {
    yield goodsAt(url).subarray(0, -10);
    if (isCut) throw new Error(INJECTED);
    yield goodsAt(url).subarray(-10);
  }
  return { status: 200, headers, body: body() };
}

/** Every unpaid request gets a 402, which the rail prices. */
export function merchantsFor({ scheduler }: Stage, life: Life): Merchants {
  const response = { status: 402, headers: {}, body: [] };
  return {
    call: () =>
      scheduler.call(life, { name: "unpaid request", land: () => response }).then(
        () => ({ state: "answered", response }),
        () => ({ state: "failed", reason: INJECTED, connected: true }),
      ),
  };
}
