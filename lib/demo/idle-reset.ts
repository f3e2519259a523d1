import { SECOND } from "@/lib/core/time";
import { agentKeys, sealedAgentKeys } from "@/lib/db/schema/identity";
import { latestEvents, readHead } from "@/lib/ledger/ledger";
import { Background, type Chore } from "@/lib/runtime/chores/background";
import type { Runtime } from "@/lib/runtime/runtime";
import { resume } from "@/lib/safety/halt";
import { resetDemo } from "./reset";

/** Leaves only the environment's keys, each as it was set there. */
function forgetAgentKeys({ db, ledger }: Runtime): Promise<void> {
  return db.write(async (tx) => {
    await tx.sql.delete(agentKeys);
    await ledger.sealRemoval(tx, sealedAgentKeys, "*", { type: "demo.reset", actor: "system" });
  });
}

/** Clears what one visitor left, a halt included, once the ledger has been still for long enough. */
export function idleReset(runtime: Runtime, idleMs: number): Chore {
  let cleanAt: number | undefined;
  async function run(): Promise<void> {
    const [last] = await latestEvents(runtime.db.read);
    if (!last || last.seq === cleanAt || runtime.clock.now() - last.at < idleMs) return;
    await resume(runtime, "system", "The public demo was idle.");
    // Behind an owner token no visitor can make or revoke a key.
    if (!runtime.config.ownerToken) await forgetAgentKeys(runtime);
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
