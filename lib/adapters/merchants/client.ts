import { messageOf } from "@/lib/core/errors";
import { HOUR, MINUTE, SECOND } from "@/lib/core/time";
import type { CallOptions, Content, Exchange, MerchantRequest, Merchants } from "@/lib/payments/merchants";
import { formatBytes, KB, MB } from "@/lib/core/bytes";
import { isIP } from "node:net";
import { Readable } from "node:stream";
import { Agent, type Dispatcher } from "undici";
import { Inlet } from "./inlet";
import { guardedLookup, isPublicAddress, NotPublicError, type Resolver, systemResolver } from "./address-guard";

/** Node's own limit is 16 KB, which quotes with signed offers pass. */
const MAX_HEADER_BYTES = 128 * KB;
const CONNECT_WITHIN_MS = 10 * SECOND;

export interface AnswerLimits {
  maxAnswerBytes: number;
  silenceMs: number;
  totalMs: number;
}

const DEFAULT_ANSWER_LIMITS: AnswerLimits = { maxAnswerBytes: 1024 * MB, silenceMs: 5 * MINUTE, totalMs: HOUR };

export interface MerchantAccess extends Partial<AnswerLimits> {
  /** Host names that may lead to a private address. */
  privateHosts: readonly string[];
  resolve?: Resolver;
  /** Certificates to trust in place of Node's own. */
  ca?: string;
}

const bare = (hostname: string): string => hostname.replace(/^\[|[\].]$/g, "");

function outgoing(
  { url, method, headers, body, content }: MerchantRequest,
  onProgress: () => void,
): Dispatcher.DispatchOptions {
  const { origin, pathname, search } = new URL(url);
  const json = content || body === undefined ? undefined : JSON.stringify(body);
  async function* upload({ read }: Content): AsyncGenerator<Uint8Array> {
    for await (const chunk of read()) {
      onProgress();
      yield chunk;
    }
  }
  return {
    origin,
    path: pathname + search,
    method,
    headers: {
      accept: "application/json, */*;q=0.8",
      "accept-encoding": "identity",
      "user-agent": "Tripwire",
      ...(json !== undefined && { "content-type": "application/json" }),
      ...Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value])),
      ...(content && { "content-length": String(content.bytes) }),
    },
    body: content ? Readable.from(upload(content), { objectMode: false }) : json,
    // undici would otherwise send a GET again by itself when a connection drops.
    idempotent: false,
  };
}

function exchange(
  pool: Dispatcher,
  request: MerchantRequest,
  { maxAnswerBytes, silenceMs, totalMs }: AnswerLimits,
  { windowMs = 0, signal }: CallOptions,
): Promise<Exchange> {
  return new Promise((resolve) => {
    let call: Dispatcher.DispatchController | undefined;
    let fault: Error | undefined;
    let isOver = false;
    let size = 0;
    const arrived = new Inlet(() => call?.resume());

    function end(error?: Error): void {
      if (isOver) return;
      [isOver, fault] = [true, error];
      clearTimeout(silence);
      clearTimeout(deadline);
      signal?.removeEventListener("abort", leave);
      arrived.end();
      if (!error) return;
      call?.abort(error);
      if (error instanceof NotPublicError) return resolve({ state: "not_public", reason: error.message });
      resolve({ state: "failed", reason: messageOf(error) || "the connection failed", connected: call !== undefined });
    }

    /** A fault is raised after the bytes that came before it, which a stream's own error would throw away. */
    async function* body(): AsyncGenerator<Buffer> {
      try {
        for (let chunk; (chunk = await arrived.take());) yield chunk;
        if (fault) throw fault;
      } finally {
        leave();
      }
    }

    const quietMs = Math.min(Math.max(silenceMs, windowMs), totalMs);
    // A merchant that is held back for a slow reader is not silent.
    const silence: NodeJS.Timeout = setTimeout(
      () => (call?.paused ? silence.refresh() : end(new Error(`it was silent for ${quietMs / SECOND} s`))),
      quietMs,
    );
    const deadline = setTimeout(() => end(new Error(`it had not finished after ${totalMs / SECOND} s`)), totalMs);
    const leave = (): void => (isOver ? undefined : end(new Error("the caller left")));
    signal?.addEventListener("abort", leave);
    if (signal?.aborted) return leave();

    pool.dispatch(
      outgoing(request, () => silence.refresh()),
      {
        onRequestStart(controller) {
          if (fault) return controller.abort(fault);
          call = controller;
        },
        onResponseStart(_call, status, raw) {
          silence.refresh();
          if (status < 200) return;
          const headers = raw as Record<string, string>;
          for (const [name, lines] of Object.entries(raw)) if (Array.isArray(lines)) headers[name] = lines.join(", ");
          resolve({ state: "answered", response: { status, headers, body: body() } });
        },
        onResponseData(controller, chunk) {
          if (isOver) return;
          silence.refresh();
          if (!arrived.push(chunk.subarray(0, maxAnswerBytes - size))) controller.pause();
          size += chunk.length;
          if (size > maxAnswerBytes) end(new Error(`its answer passed the limit of ${formatBytes(maxAnswerBytes)}`));
        },
        onResponseEnd: () => end(),
        onResponseError: (_call, error) => end(error),
      },
    );
  });
}

/** https only and public addresses only. Connections are kept alive, and each new one passes the address guard. */
export function connectMerchants(access: MerchantAccess): Merchants & { close(): Promise<void> } {
  const { privateHosts, resolve = systemResolver, ca } = access;
  const limits = { ...DEFAULT_ANSWER_LIMITS, ...access };
  const mayBePrivate = (host: string): boolean => privateHosts.some((listed) => listed.toLowerCase() === bare(host));
  const pool = new Agent({
    maxHeaderSize: MAX_HEADER_BYTES,
    autoSelectFamily: true,
    headersTimeout: 0,
    bodyTimeout: 0,
    connect: { lookup: guardedLookup(resolve, mayBePrivate), ca, timeout: CONNECT_WITHIN_MS },
  });
  return {
    async call(request, options = {}) {
      const url = new URL(request.url);
      if (url.protocol !== "https:") return { state: "not_public", reason: `${url.host} is not addressed over https` };
      const host = bare(url.hostname);
      // An IP literal is dialled without a look-up, so the guard there would never see it.
      if (isIP(host) && !mayBePrivate(host) && !isPublicAddress(host)) {
        return { state: "not_public", reason: `${host} is a private address` };
      }
      return exchange(pool, request, limits, options);
    },
    close: () => pool.destroy(),
  };
}
