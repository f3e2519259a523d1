import { type ChildProcess, spawn } from "node:child_process";

export interface Command {
  bin: string;
  args: string[];
  timeoutMs: number;
  maxOutputBytes: number;
}

export type Run =
  | { state: "exited"; exitCode: number; stdout: string }
  /** The program ran and was not seen to finish, so it may have done its work. */
  | { state: "cut_short"; reason: string }
  | { state: "not_started"; reason: string };

/** Names only the code: Node's own message quotes the arguments, which hold the agent's headers. */
function notStarted(error: unknown): Run {
  const code = error instanceof Error && "code" in error ? String(error.code) : "unknown error";
  return { state: "not_started", reason: `could not be started (${code})` };
}

/** Ends the whole group, because a launcher script would leave the real program behind. */
function kill(child: ChildProcess): void {
  if (child.pid === undefined) return;
  try {
    process.kill(-child.pid, "SIGKILL");
  } catch {
    child.kill("SIGKILL");
  }
}

interface Running {
  done: Promise<Run>;
  stop(reason: string): void;
}

function watch(child: ChildProcess, { timeoutMs, maxOutputBytes }: Command): Running {
  const chunks: Buffer[] = [];
  let bytes = 0;
  let stoppedBecause: string | undefined;
  const stop = (reason: string): void => {
    stoppedBecause ??= reason;
    kill(child);
    child.stdout?.destroy();
  };
  const timer = setTimeout(stop, timeoutMs, `gave no answer within ${timeoutMs / 1000} s`);

  child.stdout?.on("data", (chunk: Buffer) => {
    bytes += chunk.length;
    if (bytes > maxOutputBytes) stop(`printed more than ${maxOutputBytes} bytes`);
    else chunks.push(chunk);
  });
  const done = new Promise<Run>((resolve) => {
    child.on("error", (error) =>
      resolve(child.pid === undefined ? notStarted(error) : { state: "cut_short", reason: "could not be stopped" }),
    );
    child.on("close", (exitCode, signal) => {
      if (stoppedBecause !== undefined) resolve({ state: "cut_short", reason: stoppedBecause });
      else if (exitCode === null) resolve({ state: "cut_short", reason: `was ended by ${signal}` });
      else resolve({ state: "exited", exitCode, stdout: Buffer.concat(chunks).toString("utf8") });
    });
  });
  return { done: done.finally(() => clearTimeout(timer)), stop };
}

/** Runs programs without a shell, in one folder, with exactly this environment. */
export class Children {
  private readonly running = new Set<Running>();
  private closed = false;

  constructor(private readonly place: { cwd: string; env: Record<string, string> }) {}

  /** Never rejects. */
  async run(command: Command): Promise<Run> {
    if (this.closed) return { state: "not_started", reason: "was not started, because Tripwire is stopping" };
    let child: ChildProcess;
    try {
      child = spawn(command.bin, command.args, {
        cwd: this.place.cwd,
        env: this.place.env as NodeJS.ProcessEnv,
        stdio: ["ignore", "pipe", "ignore"],
        // In a group of its own, so that Ctrl-C lets the server finish a payment instead of cutting it off.
        detached: process.platform !== "win32",
      });
    } catch (error) {
      return notStarted(error);
    }
    const watched = watch(child, command);
    this.running.add(watched);
    return watched.done.finally(() => this.running.delete(watched));
  }

  /** Ends every child and refuses new ones. */
  async close(): Promise<void> {
    this.closed = true;
    for (const { stop } of this.running) stop("was ended because Tripwire is stopping");
    await Promise.all([...this.running].map(({ done }) => done));
  }
}
