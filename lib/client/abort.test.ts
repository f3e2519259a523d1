import { once } from "node:events";
import { setImmediate as nextTurn } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { expect, test } from "vitest";
import { createClient } from "./index";

setFlagsFromString("--expose-gc");
const collectGarbage = runInNewContext("gc");

test.each(["fetch", "wrapFetch"] as const)(
  "%s still hears its caller's abort after a garbage collection",
  async (way) => {
    let waiting: AbortSignal | undefined;
    async function neverAnswers(input: string | URL | Request, init?: RequestInit) {
      if (!String(input instanceof Request ? input.url : input).includes("/api/pay/"))
        return new Response("", { status: 402 });
      waiting = init!.signal!;
      await once(waiting, "abort");
      throw waiting.reason;
    }
    const client = createClient({ url: "http://127.0.0.1:8787", fetch: neverAnswers });
    const caller = new AbortController();
    const paying = client[way]({ agentTask: "Plan the sailings", maxUsd: 1 });
    const asked = paying("https://tides.example/", { signal: caller.signal }).catch(() => undefined);
    await expect.poll(() => waiting).toBeDefined();
    for (let round = 0; round < 3; round++) await nextTurn(collectGarbage());
    caller.abort();
    expect(waiting!.aborted).toBe(true);
    await asked;
  },
);
