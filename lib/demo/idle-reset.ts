import { SECOND } from "@/lib/core/time";
import { sealedAgentKeys } from "@/lib/db/schema/identity";
import { latestEvents, readHead } from "@/lib/ledger/ledger";
import { Background, type Chore } from "@/lib/runtime/chores/background";
import type { Runtime } from "@/lib/runtime/runtime";
import { resume } from "@/lib/safety/halt";
import { clearSealed, resetDemo } from "./reset";

/** Clears what one visitor left, a halt included, once the ledger has been still for long enough. */
export function idleReset(runtime: Runtime, idleMs: number): Chore {
  let cleanAt: number | undefined;
  async function run(): Promise<void> {
    const [last] = await latestEvents(runtime.db.read);
    if (!last || last.seq === cleanAt || runtime.clock.now() - last.at < idleMs) return;
    await resume(runtime, "system", "The public demo was idle.");
    // Behind an owner token no visitor can make or revoke a key. Those of the environment stay, as they were set there.
    if (!runtime.config.ownerToken) await runtime.db.write((tx) => clearSealed(tx, runtime, sealedAgentKeys, "system"));
    await resetDemo(runtime, "system");
    cleanAt = (await readHead(runtime.db.read)).seq;
  }
  return { name: "idle reset", everyMs: SECOND, run };
}

/** Does nothing outside a public demo. */
export function startIdleReset(runtime: Runtime): void {
  const idleMs = runtime.config.publicDemo?.idleResetMs;
  if (!idleMs) return;
  const background = new Background(runtime.log);
  background.repeat(idleReset(runtime, idleMs));
  runtime.closing.addEventListener("abort", () => void background.stop());
}
