import { onTestFinished } from "vitest";
import { AGENT_KEY, type Market, TASK } from "./market";
import { type ProcessOptions, spawnTripwire } from "./server";
import { scratchFolder } from "./store";

export interface RunOptions extends ProcessOptions {
  flags?: string[];
  input?: string | Buffer;
}

/** `tripwire run` as the market's agent: `start` leaves the program running, and `run` waits for its end. */
export function runnerIn({ server, shop }: Market) {
  const settings = {
    TRIPWIRE_URL: server.url,
    TRIPWIRE_AGENT_KEY: AGENT_KEY,
    NODE_EXTRA_CA_CERTS: shop.env.NODE_EXTRA_CA_CERTS,
  };

  function start(command: string[], { flags = [], env, folder = scratchFolder() }: RunOptions = {}) {
    const running = spawnTripwire(["run", "--task", TASK, ...flags, "--", ...command], {
      folder,
      env: { ...settings, ...env },
    });
    onTestFinished(() => void running.child.kill());
    return running;
  }

  async function run(command: string[], options: RunOptions = {}) {
    const { child, printed, exited } = start(command, options);
    child.stdin.on("error", () => undefined).end(options.input);
    return { code: await exited, ...printed };
  }

  return { start, run };
}

export const curl = (...args: string[]) => ["curl", "--silent", "--show-error", ...args];
export const node = (source: string, ...args: string[]) => [
  process.execPath,
  "--input-type=module",
  "-e",
  source,
  ...args,
];
