import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { MAX_USD } from "@/lib/core/money/usd";
import { openDatabase } from "@/lib/db/database";
import type { Policy } from "@/lib/ladder/policy";
import { Ledger } from "@/lib/ledger/ledger";
import { answerStepUp, approvalTerms } from "@/lib/payments/actions";
import { createEngine } from "@/lib/payments/create-engine";
import type { Ports } from "@/lib/payments/engine";
import { submitIntent } from "@/lib/payments/lifecycle";
import type { Payment } from "@/lib/payments/state/payment";
import { requirePayment } from "@/lib/payments/state/rows";
import { addVersion } from "@/lib/policy/versions";
import { haltFileIn } from "@/lib/safety/halt";
import { createLog } from "@/lib/system/log";
import { inTempFolder } from "@/lib/system/temp-folder";
import { type Arrival, FIRST_WEEK } from "./traffic";

type Engine = ReturnType<typeof createEngine>;
export type Ended = Arrival & { payment: Payment };

/** The simulated owner knows the label, and answers at once. */
async function seeThrough(engine: Engine, { request, fraud }: Arrival): Promise<Payment> {
  let { payment } = await submitIntent(engine, request, request.agentId);
  while (payment.phase !== "done") {
    await engine.worker.settled();
    payment = await requirePayment(engine.db.read, payment.id);
    if (payment.phase === "done") break;
    if (payment.status !== "pending_human") throw new Error(`A replayed payment stopped in phase ${payment.phase}`);
    const answer = fraud ? "declined" : "approved";
    const reply = { answer, terms: approvalTerms(payment), actor: "owner", how: "simulated" } as const;
    payment = await answerStepUp(engine, payment.id, reply);
  }
  return payment;
}

/** Plays the traffic through a whole firewall, with the allowance lifted, on a database that is deleted afterwards. */
export function playInSandbox(
  traffic: Arrival[],
  { policy, ports }: { policy: Policy; ports: Ports },
  afterEach: (payment: Payment, engine: Engine) => unknown,
): Promise<Ended[]> {
  return inTempFolder("replay", async (folder) => {
    let now = FIRST_WEEK;
    const clock = { now: () => now };
    const db = await openDatabase({ kind: "file", path: join(folder, "replay.db") }, clock);
    try {
      const ledger = new Ledger(randomBytes(32));
      const engine = createEngine({ db, clock, ports, ledger, log: createLog("error"), haltFile: haltFileIn(folder) });
      const lifted = { ...policy, allowanceUsd: MAX_USD };
      await db.write((tx) =>
        addVersion(tx, ledger, { source: "default", by: "replay", policy: lifted, sentences: {} }),
      );
      const ended: Ended[] = [];
      for (const arrival of traffic) {
        now = arrival.at;
        const payment = await seeThrough(engine, arrival);
        ended.push({ ...arrival, payment });
        await afterEach(payment, engine);
      }
      return ended;
    } finally {
      await db.close();
    }
  });
}
