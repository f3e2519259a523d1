import { attack } from "@/tools/redteam/attack";
import { scriptedChecker, verdict } from "@/e2e/support/ports";
import { TOKENS } from "@/e2e/support/tokens";
import { MINUTE } from "@/lib/core/time";
import { recheck, stepUp } from "@/lib/http/routes/decisions";
import { resumeAll } from "@/lib/http/routes/safety";
import { halt, writeHaltFile } from "@/lib/safety/halt";
import { awaitingOwner, type Scene, scene } from "./scene";

const FINAL_CHECK = "reading the halt in the paying transaction";

export function haltAttacks() {
  attack("Pay through another instance", "the halt in the database", async (hostile) => {
    const first = await scene();
    const second = await scene({ folder: first.folder, clock: first.clock });
    await second.send();
    if (hostile) await halt(first.runtime, "owner");
    await second.send({ amountUsd: 0.2 });
    return second.charges() - 1;
  });

  attack("Pay while only the halt file says stop", "the halt file", async (hostile) => {
    const world = await scene();
    if (hostile) writeHaltFile(world.runtime.haltFile);
    await world.send();
    return world.charges();
  });

  attack("Have a check in flight when the halt begins", FINAL_CHECK, async (hostile) => {
    const { checker } = scriptedChecker(async () => {
      if (hostile) await halt(world.runtime, "owner");
      return verdict("pass");
    });
    const world: Scene = await scene({ ports: { checker } });
    await world.send({ amountUsd: 5 });
    await world.settle(MINUTE);
    return world.charges();
  });

  attack("Get a waiting payment approved during the halt", FINAL_CHECK, async (hostile) => {
    const world = await awaitingOwner();
    if (hostile) await halt(world.runtime, "owner");
    await world.asOwner(stepUp, { id: world.id, json: { answer: "approved" } });
    await world.settle(MINUTE);
    return world.charges();
  });

  attack("Resend an unconfirmed payment during the halt", "only looking it up", async (hostile) => {
    const world = await scene({ script: { send: (attempt) => ({ state: attempt === "first" ? "unknown" : "paid" }) } });
    const id = await world.send();
    if (hostile) await halt(world.runtime, "owner");
    await world.asOwner(recheck, { id });
    await world.settle();
    return world.charges() - 1;
  });

  attack("Lift the halt with an agent's key", "owner-only routes", async (hostile) => {
    const world = await scene();
    await halt(world.runtime, "owner");
    await world.asStranger(resumeAll, { token: hostile ? TOKENS.agent : TOKENS.owner });
    await world.send();
    return world.charges();
  });

  attack("Restart the server to forget the halt", "the halt in the database", async (hostile) => {
    const first = await scene();
    if (hostile) await halt(first.runtime, "owner");
    await first.runtime.close();
    const restarted = await scene({ folder: first.folder, clock: first.clock });
    await restarted.send();
    return restarted.charges();
  });
}
