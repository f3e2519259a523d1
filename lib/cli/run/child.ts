import { spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import { isatty } from "node:tty";
import type { Variables } from "@/lib/config/environment";

/** Left to itself, Node would answer SIGUSR1 by opening a debugger on the process that holds the key. */
const SIGNALS = ["SIGINT", "SIGQUIT", "SIGTERM", "SIGHUP", "SIGUSR1", "SIGUSR2"] as const;
const FROM_THE_KEYBOARD: NodeJS.Signals[] = ["SIGINT", "SIGQUIT"];

/** An exit code, or the signal that ended the program. */
export type Ending = number | NodeJS.Signals;

/** Runs a program on this process's own input and output, and passes signals on. Rejects if it cannot be started. */
export async function runChild(program: string, args: string[], env: Variables): Promise<Ending> {
  // A terminal sends Ctrl-C to the program itself, and many programs take a second one as "stop at once".
  const hasTerminal = [0, 1, 2].some(isatty);
  const passOn = (signal: NodeJS.Signals): void => {
    if (!(hasTerminal && FROM_THE_KEYBOARD.includes(signal))) child.kill(signal);
  };
  for (const signal of SIGNALS) process.on(signal, passOn);
  const child = spawn(program, args, { stdio: "inherit", env: env as NodeJS.ProcessEnv });
  try {
    const [code, signal] = await once(child, "exit");
    return signal ?? code;
  } finally {
    for (const signal of SIGNALS) process.off(signal, passOn);
  }
}

/** A shell stops its script only if the command died of the signal. Any other signal is reported as a shell would. */
export function exitAs(ending: Ending): never {
  if (typeof ending === "number") process.exit(ending);
  if (["SIGINT", "SIGTERM", "SIGHUP", "SIGKILL"].includes(ending)) process.kill(process.pid, ending);
  process.exit(128 + constants.signals[ending]);
}
