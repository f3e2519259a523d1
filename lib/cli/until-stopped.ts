/** Keeps a long-lived command running until SIGTERM or Ctrl-C, then closes it and exits. A second signal does not wait. */
export async function runUntilStopped(close: () => Promise<void>): Promise<never> {
  const keepAlive = setInterval(() => undefined, 60_000);
  let stopping = false;
  await new Promise<void>((resolve) => {
    for (const signal of ["SIGTERM", "SIGINT"]) {
      process.on(signal, () => {
        // npm forwards the Ctrl-C that the terminal has already sent, so an echo at once is no second signal.
        if (stopping) process.exit(1);
        setTimeout(() => (stopping = true), 1000).unref();
        resolve();
      });
    }
  });
  await close();
  clearInterval(keepAlive);
  process.exit(0);
}
