/** Makes the runtime as the server starts, so that unfinished payments resume without waiting for a request. */
export async function register(): Promise<void> {
  if (process.env.NEXT_RUNTIME !== "nodejs") return;
  const { startUnderNext } = await import("@/lib/http/server/under-next");
  await startUnderNext();
}
