// The thread behind warm-pool.ts.
import { parentPort } from "node:worker_threads";
import { init, runBaseTests, setupEnvironment } from "vitest/worker";

// Vitest listens once for its requests, and once more for each file's replies. Only the latest file's are wanted.
const listeners = [];
parentPort.on("message", (message) => listeners.slice().forEach((listener) => listener(message)));

init({
  post: (message) => parentPort.postMessage(message),
  on: (listener) => listeners.splice(1, 1, listener),
  off: () => {},
  setup: setupEnvironment,
  collectTests: (state, traces) => runBaseTests("collect", state, traces),
  runTests(state, traces) {
    // Stryker keeps the active mutant here. The last one must not be active while this file's modules load.
    delete globalThis.__stryker__;
    return runBaseTests("run", state, traces);
  },
});
