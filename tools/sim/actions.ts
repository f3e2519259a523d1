import { DAY, HOUR, MINUTE, SECOND } from "@/lib/core/time";
import { takeBankEvent } from "@/lib/payouts/orders/bank-events";
import { sweepPayouts } from "@/lib/payouts/incidents/sweep";
import { halt, resume } from "@/lib/safety/halt";
import { Callers } from "./callers";
import { followAdvice, invoice, RASH_ACTIONS, workIncident } from "./invoices";
import { MERCHANTS, randomPolicy } from "./policies";
import { answer, cancel, purchase, recheck, resolve, submit } from "./purchases";
import type { World } from "./world";

export interface Action {
  name: string;
  weight: number;
  /** False when it cannot happen now. */
  run(): boolean | Promise<boolean>;
}

const JUMPS_MS = [MINUTE, MINUTE, 3 * MINUTE, 11 * MINUTE, 11 * MINUTE, HOUR, DAY] as const;

function always(effect: () => unknown): Action["happen"] {
  return async () => {
    await effect();
    return true;
  };
}

export async function setHalt({ stage, terminal }: World, halted: boolean): Promise<boolean> {
  if (stage.books.halted === halted) return false;
  await (halted ? halt : resume)(terminal.engine, "owner");
  stage.books.halted = halted;
  return true;
}

function ofServers(world: World): Action[] {
  const { clock, dice } = world.stage;
  return [
    { name: "seconds pass", weight: 22, run: always(() => clock.advance(dice.between(1, 6 * SECOND))) },
    {
      name: "clock jumps",
      weight: 1.5,
      run: always(() => clock.advance(dice.chance(0.02) ? 8 * DAY : dice.pick(JUMPS_MS))),
    },
    { name: "claim what is due", weight: 16, run: () => world.start(({ worker }) => worker.claimDue()) },
    {
      name: "renew leases",
      weight: 3,
      run: () => world.start(({ worker, engine }) => Promise.all([worker.renewLeases(), engine.calls.renewLeases()])),
    },
    { name: "shutdown begins", weight: 0.2, run: () => world.start(async ({ worker }) => worker.stop()) },
    { name: "server is killed", weight: 0.5, run: () => world.start(async ({ life }) => (life.dead = true)) },
  ];
}

function ofOwner(world: World): Action[] {
  const { dice } = world.stage;
  return [
    { name: "approve", weight: 6, run: () => answer(world, "approved") },
    { name: "decline", weight: 1, run: () => answer(world, "declined") },
    { name: "cancel", weight: 1, run: () => cancel(world) },
    { name: "recheck", weight: 4, run: () => recheck(world) },
    { name: "resolve", weight: 4, run: () => resolve(world, dice.chance(0.4)) },
    { name: "policy changes", weight: 1.5, run: always(() => world.applyPolicy(randomPolicy(dice))) },
    { name: "halt", weight: 1, run: () => setHalt(world, true) },
    { name: "resume", weight: 10, run: () => setHalt(world, false) },
  ];
}

function ofCallers(world: World): Action[] {
  const { dice } = world.stage;
  const callers = new Callers(world);
  const cents = (): number => (dice.chance(0.7) ? dice.between(5, 95) : dice.between(100, 4000));
  return [
    { name: "gateway call", weight: 8, run: () => callers.call(cents() / 100) },
    { name: "caller leaves", weight: 4, run: () => callers.leave() },
    { name: "caller tries again", weight: 8, run: () => callers.retry() },
  ];
}

function ofPayouts(world: World): Action[] {
  const { bank, stage } = world;
  const deliverWebhook = (): boolean => {
    const event = bank.nextWebhook();
    return event !== undefined && world.start(({ payouts }) => takeBankEvent(payouts, event));
  };
  const setEuros = (): void => bank.simulator.account.setBalance({ minor: 500_000, currency: "EUR" });
  return [
    { name: "bank moves a transfer", weight: 12, run: () => bank.moveOne() },
    { name: "webhook", weight: 3, run: deliverWebhook },
    { name: "sweep", weight: 3, run: () => world.start(({ payouts }) => sweepPayouts(payouts)) },
    { name: "follow advice", weight: 5, run: () => workIncident(world, followAdvice) },
    { name: "rash payout action", weight: 3, run: () => workIncident(world, stage.dice.pick(RASH_ACTIONS)) },
    { name: "euro wallet is topped up", weight: 0.5, run: always(setEuros) },
  ];
}

/** All that can happen besides a commit or a call. Each seed has its own mix, so rare pairings come up often in some. */
export function actionsIn(world: World): Action[] {
  const { dice } = world.stage;
  const sent: Record<string, unknown>[] = [];
  const send = (fields: Record<string, unknown>): boolean => sent.push(fields) > 0 && submit(world, fields);
  const buy = (): boolean => {
    const cents = dice.pick([
      dice.between(5, 95),
      dice.between(5, 95),
      dice.between(100, 1900),
      dice.between(1500, 4000),
    ]);
    return send(purchase(sent.length, dice.pick(MERCHANTS), cents / 100));
  };
  const repeat = (among: typeof sent, changes = {}): boolean => {
    const earlier = dice.pick(among.slice(dice.chance(0.5) ? -3 : 0));
    return earlier !== undefined && submit(world, { ...earlier, ...changes });
  };
  const hasInvoices = dice.chance(0.4);
  const actions: Action[] = [
    { name: "purchase", weight: hasInvoices ? 4 : 12, run: buy },
    { name: "request repeated", weight: 3, run: () => repeat(sent) },
    {
      name: "request key reused",
      weight: 0.5,
      run: () =>
        repeat(
          sent.filter(({ requestKey }) => requestKey),
          { amountUsd: 0.03 },
        ),
    },
    { name: "rail decides late", weight: 2, run: () => world.rail.decideOne() },
    ...ofServers(world),
    ...ofOwner(world),
    ...(dice.chance(0.6) ? ofCallers(world) : []),
    ...(hasInvoices
      ? [{ name: "invoice", weight: 2, run: () => send(invoice(world, sent.length)) }, ...ofPayouts(world)]
      : []),
  ];
  return actions.map((action) => ({ ...action, weight: action.weight * dice.pick([0.4, 1, 1, 2.5]) }));
}
