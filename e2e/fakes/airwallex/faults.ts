import type { Transport, WireReply, WireRequest } from "@/lib/adapters/airwallex/transport";

/** Stands between the client and the simulated bank for one call. `bank` applies the request, if it is called at all. */
export type Fault = (bank: () => Promise<WireReply>, request: WireRequest) => Promise<WireReply>;

export const CREATE_TRANSFER = "POST /transfers/create";
export const CREATE_CONVERSION = "POST /fx/conversions/create";

export const reply = (status: number, body: unknown, retryAfter?: string): WireReply => ({
  status,
  text: typeof body === "string" ? body : JSON.stringify(body),
  retryAfter,
});

/** The bank never sees the request. */
export const answers =
  (...args: Parameters<typeof reply>): Fault =>
  async () =>
    reply(...args);

export const lostBefore: Fault = () => Promise.reject(new Error("connection reset"));
export const lostAfter: Fault = (bank, request) => bank().then(() => lostBefore(bank, request));

/** The bank applies the request, and the client hears something else. */
export const appliesThen =
  (...args: Parameters<typeof reply>): Fault =>
  (bank) =>
    bank().then(() => reply(...args));

/** The bank's real answer, changed on its way back. */
export const rewrites =
  <Body>(change: (body: Body) => unknown): Fault =>
  async (bank) => {
    const real = await bank();
    return reply(real.status, change(JSON.parse(real.text)));
  };

export const rateLimited = (retryAfter?: string): Fault => answers(429, { code: "too_many_requests" }, retryAfter);

/** Adds a request log and per-call faults to a transport. */
export function withFaults(bank: Transport) {
  const requests: WireRequest[] = [];
  const queued: { call: string; fault: Fault; left: number }[] = [];
  const nameOf = ({ method, path }: WireRequest) => `${method} ${path}`;

  const transport: Transport = (request) => {
    requests.push(request);
    const next = queued.find(({ call, left }) => call === nameOf(request) && left > 0);
    if (!next) return bank(request);
    next.left--;
    return next.fault(() => bank(request), request);
  };

  return {
    transport,
    /** `call` is such as "GET /transfers". Faults for one call are used in the order given. */
    inject: (call: string, fault: Fault, times = 1) => void queued.push({ call, fault, left: times }),
    heal: () => void queued.splice(0),
    sent: (call: string) => requests.filter((request) => nameOf(request) === call),
  };
}
