import { messageOf } from "@/lib/core/errors";
import { getRuntime } from "@/lib/runtime/current";

const EXIT_BAD_SETTINGS = 78;

/** If start-up throws, Next stays up and answers 500 to everything. Better to stop and say why. */
export async function startUnderNext(): Promise<void> {
  try {
    const runtime = await getRuntime();
    for (const notice of runtime.notices) runtime.log.warn(notice);
    // An open event stream would hold up Next's own shutdown for as long as its client stays.
    for (const signal of ["SIGTERM", "SIGINT"]) process.once(signal, () => runtime.beginClosing());
  } catch (error) {
    console.error(messageOf(error));
    process.exit(EXIT_BAD_SETTINGS);
  }
}
