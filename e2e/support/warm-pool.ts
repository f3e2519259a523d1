import { EventEmitter } from "node:events";
import { Worker } from "node:worker_threads";
import type { PoolRunnerInitializer, PoolWorker } from "vitest/node";

let thread: Worker | undefined;

/** One test file's turn on the thread. Stopping ends the turn, and leaves the thread for the next. */
function takeTurn(env: Partial<NodeJS.ProcessEnv>, execArgv: string[]): PoolWorker {
  const events = new EventEmitter();
  const relays = ["message", "error", "exit"].map((event) => [event, events.emit.bind(events, event)] as const);
  return {
    name: "warm",
    on: (event, listener) => void events.on(event, listener),
    off: (event, listener) => void events.off(event, listener),
    deserialize: (data) => data,
    async start() {
      thread ??= new Worker(new URL("./warm-thread.js", import.meta.url), { env: env as NodeJS.ProcessEnv, execArgv });
      thread.once("exit", forget);
      for (const [event, relay] of relays) thread.on(event, relay);
      thread.ref();
    },
    send(message) {
      if (message.type === "stop") events.emit("message", { type: "stopped", __vitest_worker_response__: true });
      else thread?.postMessage(message);
    },
    async stop() {
      thread?.off("exit", forget);
      for (const [event, relay] of relays) thread?.off(event, relay);
      if (thread?.listenerCount("message") === 0) thread.unref();
    },
  };
}

function forget() {
  thread = undefined;
}

/**
 * A Vitest pool for Stryker, which starts thousands of runs that each take less time than a new thread does. Installed
 * packages stay loaded. The project's modules are evaluated afresh for every file, so no cache outlives its mutant.
 */
export const warmPool: PoolRunnerInitializer = {
  name: "warm",
  createPoolWorker: ({ env, execArgv }) => takeTurn(env, execArgv),
};
