import { setTimeout as sleep } from "node:timers/promises";
import type { Server } from "@/e2e/support/server";
import { MB } from "@/lib/core/bytes";
import { compare, CONNECTIONS, fsyncMs, median, memoryOf, warmUp } from "./load";
import { type Gateway, paid, type Payer, smallPayment, unguarded, withGateway } from "./payers";
import { type Row, row } from "./row";

const ROUND_MS = 2000;
const WARMING_CALLS = 4000;
const ANSWERS = 20;
const POLL_MS = 500;
const BURST = 200;

const ms = (value: number) => `${value.toFixed(1)} ms`;

async function timed(work: () => Promise<unknown>): Promise<number> {
  const startedAt = performance.now();
  await work();
  return performance.now() - startedAt;
}

export function againstUnguarded(): Promise<Row[]> {
  return withGateway(async ({ server, guarded, merchant }) => {
    const [ours, theirs] = [smallPayment(guarded), smallPayment(unguarded(merchant))];
    for (const call of [ours, theirs]) await warmUp(server, call, WARMING_CALLS);
    const both = (connections: number) =>
      compare(ROUND_MS, { ours: { server, call: ours, connections }, theirs: { server, call: theirs, connections } });
    const [many, one, fsync] = [await both(CONNECTIONS), await both(1), fsyncMs(server.folder)];
    return [
      row(
        "Payments a second, 32 callers, to the unguarded payer",
        many.ours.perSecond / many.theirs.perSecond,
        { atLeast: 1 },
        `${Math.round(many.ours.perSecond)} against ${Math.round(many.theirs.perSecond)} a second`,
      ),
      row(
        "One caller's wait, to the unguarded payer's and two fsyncs",
        one.ours.medianMs / (one.theirs.medianMs + 2 * fsync),
        { atMost: 1.5 },
        `${ms(one.ours.medianMs)} against ${ms(one.theirs.medianMs)}; fsync ${fsync.toFixed(2)} ms`,
      ),
    ];
  });
}

/** The other rows end before the wallet's next reading. This one pays for that reading too, and for booking each proof. */
export function withConfirmation(): Promise<Row> {
  async function measure({ server, guarded, merchant }: Gateway): Promise<Row> {
    async function payAndConfirm(): Promise<void> {
      await warmUp(server, smallPayment(guarded), WARMING_CALLS - 1);
      const { receipt } = await readWhole(guarded, "tides", 0);
      while ((await server.call("GET", receipt)).body.payment.vouchedBy !== "chain") await sleep(POLL_MS / 5);
    }
    const payUnguarded = () => warmUp(server, smallPayment(unguarded(merchant)), WARMING_CALLS);
    for (const warm of [payAndConfirm, payUnguarded]) await warm();
    const [ours, theirs] = [await timed(payAndConfirm), await timed(payUnguarded)];
    const rate = (took: number) => Math.round((WARMING_CALLS * 1000) / took);
    const detail = `${rate(ours)} against ${rate(theirs)} a second`;
    return row("The same, until the chain has confirmed each payment", theirs / ours, undefined, detail);
  }
  return withGateway(measure, { env: { TRIPWIRE_WALLET_POLL_SECONDS: "1" } });
}

async function readWhole(payer: Payer, kind: string, megabytes: number) {
  const response = await paid(payer(`/${kind}/${megabytes}`));
  let bytes = 0;
  for await (const chunk of response.body ?? []) bytes += chunk.length;
  if (bytes < megabytes * MB) throw new Error(`Only ${bytes} bytes came`);
  return { bytes, receipt: `/api/receipts/${response.headers.get("tripwire-receipt")}` };
}

/** Waits until an answer has been screened and stored. */
async function untilStored(server: Server, { bytes, receipt }: { bytes: number; receipt: string }): Promise<void> {
  const stored = async () => (await server.call("GET", receipt)).body.response?.bytes as number | undefined;
  while ((await stored()) === undefined) await sleep(POLL_MS);
  if (bytes !== (await stored())) throw new Error(`${receipt} was not stored whole`);
}

const downloads = (server: Server, payer: Payer, count: number, kind: string, megabytes: number) =>
  Promise.all(Array.from({ length: count }, async () => untilStored(server, await readWhole(payer, kind, megabytes))));

export function streamingRate(): Promise<Row> {
  return withGateway(async ({ server, guarded, merchant }) => {
    const direct = unguarded(merchant);
    const times = { ours: [] as number[], theirs: [] as number[] };
    for (let round = 0; round < 5; round++) {
      const reading = readWhole(guarded, "image", 200);
      times.ours.push(await timed(() => reading));
      await untilStored(server, await reading);
      times.theirs.push(await timed(() => readWhole(direct, "image", 200)));
    }
    const [ours, theirs] = [median(times.ours), median(times.theirs)];
    const rate = (took: number) => Math.round(200_000 / took);
    return row(
      "Streaming 200 MB, to fetching it directly",
      theirs / ours,
      { atLeast: 0.5 },
      `${rate(ours)} against ${rate(theirs)} MB a second`,
    );
  });
}

/** The waits of one caller who pays, pauses and pays again until `work` is done. */
async function waitsDuring(work: Promise<unknown>, pay: () => Promise<void>, pauseMs: number): Promise<number[]> {
  const waits: number[] = [];
  for (let isDone = false; !isDone; isDone = await Promise.race([work.then(() => true), sleep(pauseMs, false)])) {
    waits.push(await timed(pay));
  }
  return waits;
}

function slowdown(measure: string, atMost: number, busy: number[], idle: number[]): Row {
  const detail = `${ms(median(busy))} against ${ms(median(idle))}; the longest of ${busy.length} was ${ms(Math.max(...busy))}`;
  return row(measure, median(busy) / median(idle), { atMost }, detail);
}

export function whileScreening(): Promise<Row[]> {
  return withGateway(async ({ server, guarded, neighbour }) => {
    const pay = smallPayment(neighbour);
    await warmUp(server, pay, WARMING_CALLS);
    const idle = await waitsDuring(sleep(3000), pay, 50);
    const busy = await waitsDuring(downloads(server, guarded, ANSWERS, "text", 5), pay, 50);
    return [
      slowdown("A small payment while twenty 5 MB texts are screened, to idle", 3, busy, idle),
      row("Peak memory meanwhile", memoryOf(server.child.pid).peak, { atMost: 400 }, "resident size", " MB"),
    ];
  });
}

export function duringBurst(): Promise<Row> {
  return withGateway(async ({ server, guarded, neighbour }) => {
    const pay = smallPayment(neighbour);
    await warmUp(server, pay, WARMING_CALLS);
    const idle = await waitsDuring(sleep(2000), pay, 10);
    const busy: number[] = [];
    for (let round = 0; round < 7; round++) {
      const burst = Promise.all(Array.from({ length: BURST }, smallPayment(guarded)));
      busy.push(...(await waitsDuring(burst, pay, 10)));
    }
    return slowdown(`One agent's wait during another's burst of ${BURST}, to idle`, 10, busy, idle);
  });
}

function growthWith(kind: "image" | "text") {
  return withGateway(async ({ server, guarded }) => {
    await warmUp(server, smallPayment(guarded), 200);
    await downloads(server, guarded, 1, kind, 1);
    const before = memoryOf(server.child.pid).now;
    await downloads(server, guarded, ANSWERS, kind, 100);
    const { peak } = memoryOf(server.child.pid);
    return { growth: peak - before, detail: `${kind} ${before} to ${peak} MB` };
  });
}

export async function whileStreaming(): Promise<Row> {
  const kinds = [await growthWith("image"), await growthWith("text")];
  return row(
    `Memory gained while ${ANSWERS} answers of 100 MB stream`,
    Math.max(...kinds.map(({ growth }) => growth)),
    { atMost: 100 },
    kinds.map(({ detail }) => detail).join(", "),
    " MB",
  );
}
