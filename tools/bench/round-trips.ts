import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import { startLibsqlServer } from "@/e2e/fakes/libsql-server";
import { smallPayment, withGateway } from "./payers";
import { type Row, row } from "./row";

const PAYMENTS = 64;
const CALLERS = 8;
/** Long enough that a payment shares no commit with the next. */
const PAUSE_MS = 60;

/** Every request that the database gets. Chores are off, since they run by the clock and not by the payment. */
export async function roundTrips(): Promise<Row> {
  const folder = mkdtempSync(join(tmpdir(), "tripwire-bench-"));
  const { url, counts, stop } = await startLibsqlServer(join(folder, "server.db"), "database-token", { delayMs: 2 });
  const env = {
    DATABASE_URL: url,
    DATABASE_AUTH_TOKEN: "database-token",
    TRIPWIRE_SECRET: "bench-secret".padEnd(32, "0"),
    TRIPWIRE_BACKGROUND: "0",
  };

  async function tripsEach(callers: number, pay: () => Promise<unknown>) {
    const before = counts.trips;
    const inTurn = pLimit(callers);
    await Promise.all(Array.from({ length: PAYMENTS }, () => inTurn(pay)));
    await sleep(PAUSE_MS);
    return (counts.trips - before) / PAYMENTS;
  }

  try {
    return await withGateway(
      async ({ guarded }) => {
        const pay = smallPayment(guarded);
        const together = await tripsEach(CALLERS, pay);
        const alone = await tripsEach(1, () => pay().then(() => sleep(PAUSE_MS)));
        const detail = `${alone.toFixed(2)} alone, and ${together.toFixed(1)} each among ${CALLERS} callers`;
        return row("Round trips a payment to a remote database", alone, { atMost: 6 }, detail, " trips");
      },
      { env },
    );
  } finally {
    await stop();
    rmSync(folder, { recursive: true, force: true });
  }
}
