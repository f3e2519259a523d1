import { fork } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { ExactEvmScheme } from "@x402/evm/exact/client";
import { wrapFetchWithPayment, x402Client } from "@x402/fetch";
import { Agent } from "undici";
import { generatePrivateKey, privateKeyToAccount } from "viem/accounts";
import { BASE } from "@/e2e/fakes/merchant/quotes";
import { type Server, startServer } from "@/e2e/support/server";
import { MB } from "@/lib/core/bytes";
import { type Call, compare, CONNECTIONS, memoryOf, warmUp } from "./load";
import { type Row, row } from "./row";
import { AGENTS, ENV, keyOf, POLICY } from "./workload";

const ROUND_MS = 2000;
const WARMING_CALLS = 1000;
const ANSWERS = 20;
const ANSWER_MB = 100;
const POLL_MS = 3000;

interface Merchant {
  origin: string;
  ca: string;
  env: Record<string, string>;
}

/** Buys a path of the merchant. */
type Payer = (path: string) => Promise<Response>;

/** Runs `measure` on a fresh server on the x402 rail, beside a merchant in its own process. */
async function withGateway<Result>(measure: (server: Server, guarded: Payer, merchant: Merchant) => Promise<Result>) {
  const child = fork(new URL("merchant.ts", import.meta.url));
  const [merchant] = (await once(child, "message")) as [Merchant];
  const rail = { TRIPWIRE_RAIL: "x402", X402_PRIVATE_KEY: generatePrivateKey(), X402_NETWORKS: BASE.network };
  const policy = { ...POLICY, knownPayees: [{ payee: "localhost", metered: true }] };
  let server: Server | undefined;
  try {
    server = await startServer({ policy, env: { ...ENV, ...merchant.env, ...rail } });
    const base = merchant.origin.replace("https://", `${server.url}/api/pay/`);
    const headers = { "tripwire-key": keyOf(AGENTS[0]!), "tripwire-task": "Look up this week's tides" };
    return await measure(server, (path) => fetch(base + path, { headers }), merchant);
  } finally {
    await server?.stop();
    child.disconnect();
  }
}

function unguarded({ origin, ca }: Merchant): Payer {
  const dispatcher = new Agent({ connect: { ca } });
  const scheme = new ExactEvmScheme(privateKeyToAccount(generatePrivateKey()));
  const wallet = new x402Client().register("eip155:8453", scheme);
  const paying = wrapFetchWithPayment((input, init) => fetch(input, { ...init, dispatcher } as RequestInit), wallet);
  return (path) => paying(origin + path);
}

async function paid(answer: Promise<Response>): Promise<Response> {
  const response = await answer;
  if (response.ok && response.headers.has("payment-response")) return response;
  throw new Error(`Not paid for: ${response.status} ${await response.text()}`);
}

let bought = 0;
function smallPayment(payer: Payer): Call {
  return async () => void (await (await paid(payer(`/tides/${bought++}`))).text());
}

export function againstUnguarded(): Promise<Row[]> {
  return withGateway(async (server, guarded, merchant) => {
    const [ours, theirs] = [smallPayment(guarded), smallPayment(unguarded(merchant))];
    for (const call of [ours, theirs]) await warmUp(server, call, WARMING_CALLS);
    const both = (connections: number) =>
      compare(ROUND_MS, { ours: { server, call: ours, connections }, theirs: { server, call: theirs, connections } });
    const [many, one] = [await both(CONNECTIONS), await both(1)];
    return [
      row(
        "Gateway payments a second, to unguarded `@x402/fetch`",
        many.ours.perSecond / many.theirs.perSecond,
        undefined,
        `${Math.round(many.ours.perSecond)} against ${Math.round(many.theirs.perSecond)} a second`,
      ),
      row(
        "One gateway client's wait, to unguarded `@x402/fetch`",
        one.ours.medianMs / one.theirs.medianMs,
        undefined,
        `${one.ours.medianMs.toFixed(1)} against ${one.theirs.medianMs.toFixed(1)} ms`,
      ),
    ];
  });
}

/** Reads a large answer to its end, then waits until it has been screened and stored. */
async function download(server: Server, payer: Payer, kind: string, megabytes: number): Promise<void> {
  const response = await paid(payer(`/${kind}/${megabytes}`));
  let bytes = 0;
  for await (const chunk of response.body ?? []) bytes += chunk.length;
  const receipt = `/api/receipts/${response.headers.get("tripwire-receipt")}`;
  const stored = async () => (await server.call("GET", receipt)).body.response?.bytes as number | undefined;
  while ((await stored()) === undefined) await sleep(POLL_MS);
  if (bytes < megabytes * MB || bytes !== (await stored())) throw new Error(`${receipt} was not delivered whole`);
}

function growthWith(kind: "image" | "text") {
  return withGateway(async (server, guarded) => {
    await warmUp(server, smallPayment(guarded), 200);
    await download(server, guarded, kind, 1);
    const [before, startedAt] = [memoryOf(server.child.pid).now, performance.now()];
    await Promise.all(Array.from({ length: ANSWERS }, () => download(server, guarded, kind, ANSWER_MB)));
    const { peak } = memoryOf(server.child.pid);
    const seconds = Math.round((performance.now() - startedAt) / 1000);
    return { growth: peak - before, detail: `${kind} ${before} to ${peak} MB (${seconds} s)` };
  });
}

export async function whileStreaming(): Promise<Row> {
  const kinds = [await growthWith("image"), await growthWith("text")];
  return row(
    `Memory gained while ${ANSWERS} answers of ${ANSWER_MB} MB stream`,
    Math.max(...kinds.map(({ growth }) => growth)),
    { atMost: 100 },
    kinds.map(({ detail }) => detail).join(", "),
    " MB",
  );
}
