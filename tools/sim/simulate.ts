import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { MINUTE, SECOND } from "@/lib/core/time";
import { verifyLedger } from "@/lib/reports/verify";
import { sweepPayouts } from "@/lib/payouts/incidents/sweep";
import { actionsIn, setHalt } from "./actions";
import { checkCommit, checkStep, loose } from "./invariants";
import { followAdvice } from "./invoices";
import { generousPolicy, MERCHANTS } from "./policies";
import { answer, purchase, resolve, submit } from "./purchases";
import { Trace } from "./trace";
import { World } from "./world";

export interface Run {
  seed: number;
  /** Those taken while faults struck, and those that settling took afterwards. */
  steps: number;
  settlingSteps: number;
  violation?: string;
  traceHash: string;
  lastLines: string[];
  reached: Map<string, number>;
}

const SETTLING_ROUNDS = 120;
const TURNS_IN_A_ROUND = 20_000;
const SCRATCH = existsSync("/dev/shm") ? "/dev/shm" : tmpdir();

/** Lets the code under test run until all of it waits for a turn again, then checks. */
async function endStep({ stage, timers }: World): Promise<void> {
  timers.fireDue();
  await nextTurn();
  checkStep(stage);
}

async function storm(world: World, steps: number): Promise<number> {
  const { dice, scheduler, trace } = world.stage;
  const actions = actionsIn(world);
  const eagerness = dice.pick([0.55, 0.7, 0.85]);
  let taken = 0;
  while (taken < steps && !trace.violation) {
    if (!(dice.chance(eagerness) && (await scheduler.step()))) {
      const action = dice.weighted(actions);
      if (!action || !(await action.run())) continue;
      trace.reach(`action: ${action.name}`);
    }
    await endStep(world);
    world.restartTheDead();
    taken++;
  }
  return taken;
}

/** Runs every server until all are waiting for time to pass. */
async function drain(world: World): Promise<number> {
  const { scheduler, trace } = world.stage;
  let taken = 0;
  await endStep(world);
  while (!trace.violation && (await scheduler.step())) {
    await endStep(world);
    trace.require(++taken < TURNS_IN_A_ROUND, "Everything settles: the servers never come to rest.");
  }
  return taken;
}

/** With no more faults, and an owner who answers truthfully, nothing may be left over. */
async function settle(world: World): Promise<number> {
  const { stage, bank, rail } = world;
  const { clock, scheduler, trace, watcher } = stage;
  let taken = 0;
  for (let round = 0; round < SETTLING_ROUNDS && !trace.violation; round++) {
    while (rail.decideOne() || bank.moveOne());
    world.start(({ worker }) => worker.claimDue());
    world.start(({ payouts }) => sweepPayouts(payouts));
    taken += await drain(world);
    for (const id of watcher.openIncidents()) {
      world.start(({ payouts }) => followAdvice(payouts, id));
      taken += await drain(world);
    }
    for (
      let left = watcher.where(({ phase }) => phase === "owner").length;
      left > 0 && answer(world, "approved");
      left--
    ) {
      taken += await drain(world);
    }
    if (round > 3 && resolve(world, false)) taken += await drain(world);
    if (scheduler.idle && loose(stage, bank).length === 0) return taken;
    clock.advance(Math.min(4 * SECOND * 2 ** round, 30 * MINUTE));
  }
  trace.require(false, `Everything settles: ${loose(stage, bank).join("; ") || "some work never ended"}.`);
  return taken;
}

async function calm(world: World): Promise<number> {
  const { scheduler, trace, watcher } = world.stage;
  scheduler.faultRate = 0;
  await setHalt(world, false);
  await world.applyPolicy(generousPolicy());
  world.bank.simulator.account.setBalance({ minor: 5_000_000, currency: "EUR" });
  // The stalled ones are left to wake. The rest restart, since one may be shutting down.
  for (const { life } of world.servers) life.dead = scheduler.isAwake(life);
  world.restartTheDead();
  let taken = await settle(world);
  for (const { life } of world.servers) life.dead = true;
  world.restartTheDead();

  const before = watcher.payments.size;
  submit(world, purchase(-2, MERCHANTS[0], 21.07));
  taken += await settle(world);
  const good = [...watcher.payments.values()][before];
  trace.require(
    good?.status === "approved",
    `Good payments are paid: one sent after the faults ended as ${good?.code}.`,
  );
  const { ok, problem } = await verifyLedger(world.terminal.engine);
  trace.require(ok, `The ledger does not verify: ${problem}`);
  return taken;
}

/** One seed: `steps` steps of traffic and faults, then calm until everything has settled. */
export async function simulate(seed: number, steps: number, onLine?: (line: string) => void): Promise<Run> {
  const folder = mkdtempSync(join(SCRATCH, "tripwire-sim-"));
  const trace = new Trace(onLine);
  let world: World | undefined;
  try {
    world = await World.open(seed, folder, trace);
    const { stage } = world;
    stage.scheduler.afterCommit = () => checkCommit(stage);
    const taken = await storm(world, steps);
    const settlingSteps = trace.violation ? 0 : await calm(world);
    const { violation, lastLines, reached } = trace;
    return { seed, steps: taken, settlingSteps, violation, traceHash: trace.digest(), lastLines, reached };
  } finally {
    await world?.close();
    rmSync(folder, { recursive: true, force: true });
  }
}
