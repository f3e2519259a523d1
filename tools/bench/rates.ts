import type { Server } from "@/e2e/support/server";
import { openDashboards, openStalledStream } from "./dashboards";
import { compare, CONNECTIONS, fsyncMs, get, payment, type Trial, warmUp } from "./load";
import { type Row, row } from "./row";
import { PAYEES } from "./workload";

const ROUND_MS = 2000;
const DASHBOARDS = 50;
const DASHBOARD_ROUND_MS = 4000;

const health = get("/api/health");
export const load = (server: Server, payees = PAYEES): Trial => ({
  server,
  call: payment(payees),
  connections: CONNECTIONS,
});

export async function rateRatio(
  measure: string,
  atLeast: number,
  measured: Trial,
  baseline: Trial,
  roundMs = ROUND_MS,
): Promise<Row> {
  const { ours, theirs } = await compare(roundMs, { ours: measured, theirs: baseline });
  const detail = `${Math.round(ours.perSecond)} against ${Math.round(theirs.perSecond)} a second`;
  return row(measure, ours.perSecond / theirs.perSecond, { atLeast }, detail);
}

export async function againstHealth(measure: string, atLeast: number, server: Server): Promise<Row> {
  await warmUp(server, health);
  return rateRatio(measure, atLeast, load(server), { server, call: health, connections: CONNECTIONS });
}

export async function oneClient(server: Server): Promise<Row> {
  await warmUp(server, health);
  const alone = { server, connections: 1 };
  const { paid, empty } = await compare(ROUND_MS / 2, {
    paid: { ...alone, call: payment() },
    empty: { ...alone, call: health },
  });
  const fsync = fsyncMs(server.folder);
  const detail = `${paid.medianMs.toFixed(2)} ms; health ${empty.medianMs.toFixed(2)} ms, fsync ${fsync.toFixed(2)} ms`;
  return row(
    "One client's wait, to twice health plus two fsyncs",
    paid.medianMs / (2 * empty.medianMs + 2 * fsync),
    { atMost: 1 },
    detail,
  );
}

export function onePayee(server: Server): Promise<Row> {
  return rateRatio("All traffic on one payee, to varied payees", 0.8, load(server, PAYEES.slice(0, 1)), load(server));
}

/** Two servers, because the stream that is never read stays open from first to last. */
export async function withDashboards(watched: Server, unwatched: Server): Promise<Row> {
  await openStalledStream(watched);
  for (const server of [watched, unwatched]) {
    await warmUp(server, get("/"), 100);
    await warmUp(server, payment());
  }
  let redraws = 0;
  const beside = () => openDashboards(watched, DASHBOARDS - 1, () => redraws++);
  const measure = `${DASHBOARDS} dashboards open, one never reading, to none`;
  const result = await rateRatio(measure, 0.8, { ...load(watched), beside }, load(unwatched), DASHBOARD_ROUND_MS);
  return { ...result, detail: `${result.detail}; ${redraws} pages redrawn` };
}
