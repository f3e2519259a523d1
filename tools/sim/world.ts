import { join } from "node:path";
import { manualClock } from "@/e2e/support/clock";
import { airwallexSandbox } from "@/lib/adapters/airwallex/sandbox";
import { isTripwireError, messageOf } from "@/lib/core/errors";
import { MINUTE, SECOND } from "@/lib/core/time";
import { type Database, openDatabase } from "@/lib/db/database";
import { registerSampleSupplier } from "@/lib/demo/payouts/invoices";
import type { Policy } from "@/lib/ladder/policy";
import { Ledger } from "@/lib/ledger/ledger";
import { createEngine } from "@/lib/payments/create-engine";
import type { PaymentEngine } from "@/lib/payments/engine";
import type { PaymentWorker } from "@/lib/payments/worker";
import type { Payouts } from "@/lib/payouts/context";
import { invoiceRail } from "@/lib/payouts/invoices/rail";
import { addVersion } from "@/lib/policy/versions";
import { deriveKey } from "@/lib/system/keys";
import { usd } from "@/lib/core/money/usd";
import { FakeBank } from "./bank";
import { Books } from "./books";
import { Dice } from "./dice";
import { merchantsFor } from "./goods";
import { Judges } from "./judges";
import { randomPolicy, SUPPLIERS } from "./policies";
import { type FakeRail, SignatureRail, WalletRail } from "./rails";
import { INJECTED, type Life, Scheduler } from "./scheduler";
import type { Stage } from "./stage";
import { Timers } from "./timers";
import type { Trace } from "./trace";
import { Watcher } from "./watcher";

/** Neither a dollar nor a euro is worth more than this at the simulated bank. */
const DEAREST_RATE = 1.25;

const SERVERS = 3;
const KEY = deriveKey("simulated secret", "everything");

/** The real payments and payouts code, with its own caches. A restart makes a new one on the same connection. */
export interface Server {
  life: Life;
  connection: Database;
  engine: PaymentEngine;
  worker: PaymentWorker;
  payouts: Payouts;
}

/** One seed's servers, on one database, and all that they talk to. */
export class World {
  readonly rail: FakeRail;
  readonly judges: Judges;
  readonly bank: FakeBank;
  readonly servers: Server[];
  /** The owner's terminal. Its commits are made at once and meet no faults. */
  readonly terminal: Server;
  readonly timers: Timers;
  private lives = 0;

  private constructor(
    readonly stage: Stage,
    private readonly folder: string,
    connections: [Database, ...Database[]],
  ) {
    this.rail = stage.dice.chance(0.5) ? new WalletRail(stage) : new SignatureRail(stage);
    this.timers = new Timers(stage.clock);
    this.judges = new Judges(stage);
    this.bank = new FakeBank(stage, join(folder, "bank.db"));
    stage.books.bankFeeMicros = () =>
      this.bank.transfers().reduce((sum, { fee_amount }) => sum + Math.ceil(fee_amount * usd(DEAREST_RATE)), 0);
    this.servers = connections.map((connection) => this.boot(connection));
    this.terminal = this.boot(connections[0], true);
  }

  static async open(seed: number, folder: string, trace: Trace): Promise<World> {
    const dice = new Dice(seed);
    const clock = manualClock(Date.parse("2027-03-31T23:59:00Z") - dice.between(0, 90) * MINUTE);
    const path = join(folder, "tripwire.db");
    const connections: [Database, ...Database[]] = [await openDatabase({ kind: "file", path }, clock)];
    while (connections.length < SERVERS) connections.push(await openDatabase({ kind: "file", path }, clock));
    const scheduler = new Scheduler(dice, clock, trace, dice.pick([0.004, 0.015, 0.04]));
    const books = new Books(randomPolicy(dice));
    const world = new World({ dice, clock, trace, scheduler, books, watcher: new Watcher(path) }, folder, connections);
    await world.applyPolicy(books.policy);
    const { payouts } = world.terminal;
    const sandbox = airwallexSandbox(world.bank.apiFor(), payouts.bank);
    for (const supplier of SUPPLIERS)
      await registerSampleSupplier({ ...payouts, sandbox }, supplier, { nickname: supplier.name });
    return world;
  }

  async applyPolicy(policy: Policy): Promise<void> {
    const { db, ledger } = this.terminal.engine;
    await db.write((tx) => addVersion(tx, ledger, { source: "file", by: "owner", policy, sentences: {} }));
    this.stage.books.policy = policy;
  }

  restartTheDead(): void {
    this.servers.forEach(({ life, connection }, place) => {
      if (life.dead) this.servers[place] = this.boot(connection);
    });
  }

  /** Starts some work on a server that is awake, as a request or a timer would. False when none is. */
  start(work: (server: Server) => Promise<unknown>): boolean {
    const { dice, scheduler, trace } = this.stage;
    const server = dice.pick(this.servers.filter(({ life }) => scheduler.isAwake(life)));
    if (!server) return false;
    work(server).catch((error: unknown) => {
      if (isTripwireError(error)) trace.reach(`refused: ${error.code}`);
      else trace.require(false, `A request failed with an error that nobody meant: ${messageOf(error)}`);
    });
    return true;
  }

  async close(): Promise<void> {
    for (const { life } of this.servers) life.dead = true;
    this.timers.restore();
    this.stage.watcher.close();
    this.bank.simulator.close();
    for (const { connection } of this.servers) await connection.close();
  }

  private boot(connection: Database, faultless = false): Server {
    const { clock, scheduler, trace } = this.stage;
    const life: Life = { name: `server ${++this.lives}`, dead: false, stalledUntil: 0 };
    const write: Database["write"] = (job) => scheduler.commit(life, connection, job);
    const ignore = (): void => undefined;
    const error = (details: unknown): void => {
      const text = JSON.stringify(details);
      trace.require(text.includes(INJECTED), `A step failed with an error that nobody meant: ${text}`);
    };
    const store = {
      db: faultless ? connection : { ...connection, write, writeSoon: write },
      ledger: new Ledger(KEY),
      clock,
      log: { debug: ignore, info: ignore, warn: ignore, error },
    };
    const engine: PaymentEngine = createEngine({
      ...store,
      haltFile: join(this.folder, "halt"),
      ports: {
        rail: this.rail.portFor(life),
        merchants: merchantsFor(this.stage, life),
        checker: this.judges.checkerFor(life),
        panel: this.judges.panelFor(life),
        stepUp: this.rail instanceof WalletRail ? this.judges.stepUpFor(life) : undefined,
      },
    });
    const { worker } = engine;
    const payouts: Payouts = {
      ...store,
      engine,
      bank: this.bank.portFor(faultless ? undefined : life),
      certificateKey: KEY,
      paidHoldMs: 30 * SECOND,
      pollMs: MINUTE,
      reactionListeners: new Set(),
    };
    engine.ports.invoiceRail = invoiceRail(payouts);
    return { life, connection, engine, worker, payouts };
  }
}
