import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { cpuMsOf, median, warmUp } from "./load";
import { type Gateway, smallPayment, withGateway } from "./payers";
import { type Row, row } from "./row";
import { AGENTS, PAYEES, POLICY } from "./workload";

const CALLS = 1500;

/** Most name a payee. Each agent also has one for every period, so five bear on each payment. */
const BUDGETS = [
  ...POLICY.budgets,
  ...AGENTS.flatMap((agent) => ["hour", "day", "week", "month"].map((per) => ({ agent, per, maxUsd: 1e9 }))),
  ...PAYEES.map((payee) => ({ payee, per: "day", maxUsd: 100 })),
].slice(0, 200);

/** Phrases, choices of phrases, and a tenth that open with no plain word, which must be run on every payment. */
const LESSONS = Array.from({ length: 500 }, (_, n) => ({
  id: `lesson-${n}`,
  tool: "tripwire_pay",
  severity: "ask",
  lesson: "Ask before buying this.",
  pattern: n % 10 === 0 ? `(gift|prepaid) cards? ${n}\\b` : n % 2 ? `\\bvoucher ${n}\\b` : `licence ${n}|renewal ${n}`,
}));

async function cpuPerPayment({ server, guarded }: Gateway): Promise<number> {
  const before = cpuMsOf(server.child.pid);
  await warmUp(server, smallPayment(guarded), CALLS);
  return (cpuMsOf(server.child.pid) - before) / CALLS;
}

export async function withLargePolicy(): Promise<Row> {
  const folder = mkdtempSync(join(tmpdir(), "tripwire-lessons-"));
  const env = { TRIPWIRE_LESSONS: join(folder, "lessons.json") };
  writeFileSync(env.TRIPWIRE_LESSONS, JSON.stringify(LESSONS));
  const policy = { knownPayees: [{ payee: "localhost", metered: true }, ...PAYEES.slice(1)], budgets: BUDGETS };

  async function measure(small: Gateway, large: Gateway): Promise<Row> {
    const refused = await large.guarded("/tides", { "tripwire-purpose": "voucher 11", "tripwire-wait": "0" });
    if (refused.ok) throw new Error("The lessons are not in force");
    const rounds: [number, number][] = [];
    for (let round = 0; round < 6; round++) rounds.push([await cpuPerPayment(large), await cpuPerPayment(small)]);
    const [ours, theirs] = [0, 1].map((side) => median(rounds.slice(3).map((pair) => pair[side]!))) as [number, number];
    const detail = `${ours.toFixed(2)} against ${theirs.toFixed(2)} ms a payment`;
    return row("CPU with 10,000 payees, 200 budgets and 500 lessons, to few", ours / theirs, { atMost: 1.3 }, detail);
  }
  return withGateway((small) => withGateway((large) => measure(small, large), { policy, env })).finally(() =>
    rmSync(folder, { recursive: true }),
  );
}
