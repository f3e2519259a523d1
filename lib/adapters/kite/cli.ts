import { MINUTE, SECOND } from "@/lib/core/time";
import { Children, type Run } from "./children";
import { createLane, type Lane, type LaneLimits } from "./lane";
import { type Answer, readAnswer } from "./reply";

const MEGABYTE = 1024 * 1024;

interface Limits extends LaneLimits {
  timeoutMs: number;
  maxOutputBytes: number;
}

const QUICK = { width: 4, maxWaitMs: 30 * SECOND, timeoutMs: 30 * SECOND, maxOutputBytes: 4 * MEGABYTE };

/** How many step-ups may hold a child open while they wait for the owner. */
export const MAX_WATCHED = 2;

/** Each kind of call queues apart, so a crowd of waiting step-ups or look-ups never stands before a payment. */
const LANES = {
  // Kite gives up after five minutes. The reply carries what was bought, often twice over.
  pay: { width: 48, widthPerKey: 16, maxWaitMs: MINUTE, timeoutMs: 330 * SECOND, maxOutputBytes: 32 * MEGABYTE },
  /** The reads that a payment waits for. */
  assist: { ...QUICK, timeoutMs: 10 * SECOND },
  ask: { ...QUICK, maxWaitMs: MINUTE },
  watch: { ...QUICK, width: MAX_WATCHED },
  poll: { ...QUICK, width: 2 },
  lookup: QUICK,
  directory: { ...QUICK, timeoutMs: 10 * SECOND },
  health: { ...QUICK, timeoutMs: 15 * SECOND },
} satisfies Record<string, Limits>;

export type LaneName = keyof typeof LANES;
type Program = "kpass" | "ksearch";

/** The longest that a payment can queue and then run. */
export const LONGEST_PAYMENT_MS = LANES.pay.maxWaitMs + LANES.pay.timeoutMs;

const JSON_FLAGS = { kpass: ["--output", "json", "--no-interactive"], ksearch: ["--output", "json"] };

export interface CliOptions {
  kpassBin: string;
  ksearchBin: string;
  /** kpass looks for its sign-in from here upwards, then in `env.HOME`. */
  cwd: string;
  /** The children's whole environment. Nothing is inherited. */
  env: Record<string, string>;
}

export interface Cli {
  json(program: Program, lane: LaneName, args: string[], key?: string): Promise<Answer>;
  /** For `--version` and `--help`, which have no JSON form. */
  text(program: Program, lane: LaneName, args: string[]): Promise<Run>;
  close(): Promise<void>;
}

export function createCli({ kpassBin, ksearchBin, cwd, env }: CliOptions): Cli {
  const children = new Children({ cwd, env: { ...env, KPASS_NO_BROWSER: "1", KPASS_NO_UPDATE_CHECK: "1" } });
  const bins = { kpass: kpassBin, ksearch: ksearchBin };
  const lanes: Partial<Record<LaneName, Lane>> = {};

  async function run(program: Program, name: LaneName, args: string[], key = ""): Promise<Run> {
    const { timeoutMs, maxOutputBytes } = LANES[name];
    const lane = (lanes[name] ??= createLane(LANES[name]));
    const result = await lane(key, () => children.run({ bin: bins[program], args, timeoutMs, maxOutputBytes }));
    return result ?? { state: "not_started", reason: "was not started, because too many calls are already running" };
  }

  return {
    json: async (program, lane, args, key) =>
      readAnswer(program, await run(program, lane, [...args, ...JSON_FLAGS[program]], key)),
    text: run,
    close: () => children.close(),
  };
}
