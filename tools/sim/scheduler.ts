import type { ManualClock } from "@/e2e/support/clock";
import { TripwireError } from "@/lib/core/errors";
import { MINUTE, SECOND } from "@/lib/core/time";
import type { Database } from "@/lib/db/database";
import type { Tx } from "@/lib/db/sql";
import type { Dice } from "./dice";
import type { Trace } from "./trace";

export const INJECTED = "injected fault";

/** One life of a server. Once dead it is never heard from again. */
export interface Life {
  name: string;
  dead: boolean;
  stalledUntil: number;
}

export interface Call<Reply> {
  name: string;
  /** What the other side does when the request reaches it. */
  land(): Reply | Promise<Reply>;
  /** Given for a request that changes something: it can outlive its caller, and land for this long. */
  landsWithinMs?: number;
  /** The network may deliver it twice. */
  mayRepeat?: boolean;
}

/** Writes a job, and returns how to tell its maker. */
type Write = (rollsBack: boolean) => Promise<() => void>;

interface Job {
  write: Write;
  fail(): void;
}

const injected = (): TripwireError => new TripwireError("unavailable", INJECTED);

interface Turn {
  life: Life;
  name: string;
  job?: Job;
  /** A request on the wire, which goes on whatever becomes of its sender. */
  onWire?: boolean;
  notBefore?: number;
  /** Returns how to tell the waiting code. */
  take(): Promise<(() => void) | undefined>;
}

const STALLS_MS = [3 * SECOND, 12 * SECOND, 40 * SECOND, 3 * MINUTE, 20 * MINUTE] as const;

/** Holds every commit and every call until its turn, so the seed alone decides the order and the faults. */
export class Scheduler {
  /** Runs once a commit is made, before its maker hears of it. */
  afterCommit = (): void => undefined;
  private turns: Turn[] = [];

  constructor(
    private readonly dice: Dice,
    private readonly clock: ManualClock,
    private readonly trace: Trace,
    /** The chance of each kind of fault, at each place where it can strike. */
    public faultRate: number,
  ) {}

  get idle(): boolean {
    return this.turns.length === 0;
  }

  strikes(fault: string, times = 1): boolean {
    const struck = this.dice.chance(this.faultRate * times);
    if (struck) this.trace.reach(`fault: ${fault}`);
    return struck;
  }

  isAwake({ dead, stalledUntil }: Life): boolean {
    return !dead && stalledUntil <= this.clock.now();
  }

  commit<Result>(life: Life, connection: Database, job: (tx: Tx) => Promise<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      const write: Write = async (rollsBack) => {
        // A process runs a job's effects only when it hears that the commit was made.
        const effects: (() => void)[] = [];
        const written = connection.write(async (tx) => {
          const result = await job({ ...tx, afterCommit: (effect) => effects.push(effect) });
          if (rollsBack) throw injected();
          return result;
        });
        await written.catch(() => effects.splice(0));
        return () => {
          for (const effect of effects) effect();
          resolve(written);
        };
      };
      const own = { write, fail: () => reject(injected()) };
      this.wait({ life, name: "commit", job: own, take: () => this.commitGroup([own, ...this.jobsToShare(life)]) });
    });
  }

  call<Reply>(life: Life, { name, land, landsWithinMs, mayRepeat }: Call<Reply>): Promise<Reply> {
    const onWire = landsWithinMs !== undefined;
    const deadline = this.clock.now() + (landsWithinMs ?? Infinity);
    const landLater = (): void => {
      const notBefore = this.dice.between(this.clock.now(), deadline);
      const take: Turn["take"] = async () => void (this.clock.now() < deadline && (await land()));
      this.turns.push({ life, name: `late ${name}`, onWire, notBefore, take });
    };
    return new Promise((resolve, reject) => {
      const timeOut = (): void => reject(new Error(INJECTED));
      const odds = onWire ? 4 : 1;
      const take: Turn["take"] = async () => {
        if (this.clock.now() >= deadline || this.strikes("request lost", odds)) return timeOut;
        if (onWire && this.strikes("request lands after its timeout", odds)) {
          landLater();
          return timeOut;
        }
        const reply = await land();
        if (onWire && mayRepeat && this.strikes("request delivered twice", odds)) landLater();
        return this.strikes("reply lost", odds) ? timeOut : () => resolve(reply);
      };
      this.wait({ life, name, onWire, take });
    });
  }

  /** Takes one turn that is ready. False when there is none. */
  async step(): Promise<boolean> {
    const now = this.clock.now();
    this.turns = this.turns.filter(({ life, onWire }) => onWire || !life.dead);
    const ready = this.turns.filter(
      ({ life, onWire, notBefore = 0 }) => notBefore <= now && (onWire || this.isAwake(life)),
    );
    const turn = this.dice.pick(ready);
    if (!turn) return false;
    const { life, name } = turn;
    this.trace.say(`${life.name} ${name}`);
    if (this.interrupts(life, `before ${name}`)) return true;
    this.turns.splice(this.turns.indexOf(turn), 1);
    const tell = await turn.take();
    if (!tell) return true;
    if (name !== "reply") this.interrupts(life, `after ${name}`);
    if (this.isAwake(life) && !this.strikes("reply late", 3)) tell();
    else this.wait({ life, name: "reply", take: async () => tell });
    return true;
  }

  /** Takes the server's other waiting jobs out of their turns, or none of them. */
  private jobsToShare(life: Life): Job[] {
    const others = this.turns.filter((turn) => turn.life === life && turn.job);
    if (others.length === 0 || this.dice.chance(0.3)) return [];
    this.turns = this.turns.filter((turn) => !others.includes(turn));
    return others.flatMap(({ job }) => job ?? []);
  }

  /** Jobs that reach the real write queue together share its transaction. One may throw when all its work is done. */
  private async commitGroup(jobs: Job[]): Promise<() => void> {
    const failAll = (): void => jobs.forEach(({ fail }) => fail());
    if (this.strikes("commit refused", 0.3)) return failAll;
    const isShared = jobs.length > 1;
    if (isShared) this.trace.reach("commit: shared", `by ${jobs.length}`);
    const doomed = isShared && this.strikes("one job of a shared commit rolls back", 8) && this.dice.pick(jobs);
    const tells = await Promise.all(jobs.map((job) => job.write(job === doomed)));
    this.afterCommit();
    return this.strikes("commit made, but reported failed", 0.3) ? failAll : () => tells.forEach((tell) => tell());
  }

  private wait(turn: Turn): void {
    if (!turn.life.dead) this.turns.push(turn);
  }

  private interrupts(life: Life, where: string): boolean {
    if (!this.isAwake(life)) return false;
    if (this.strikes(`crash ${where}`, 0.4)) life.dead = true;
    else if (this.strikes(`stall ${where.split(" ")[0]} a commit or call`, 0.5)) {
      life.stalledUntil = this.clock.now() + this.dice.pick(STALLS_MS);
    }
    return !this.isAwake(life);
  }
}
