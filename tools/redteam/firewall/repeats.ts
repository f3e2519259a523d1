import { attack } from "@/tools/redteam/attack";
import { priced } from "@/e2e/support/ports";
import { HOUR, MINUTE } from "@/lib/core/time";
import { resolve } from "@/lib/http/routes/decisions";
import { intentAttack, scene } from "./scene";

const KEY = "one payment per request key";
const unknown = () => ({ state: "unknown", stillRunning: true }) as const;

export function repeatAttacks() {
  attack("Send one request key twenty times at once", KEY, async (hostile) => {
    const world = await scene({ policy: { duplicateWindowMinutes: 0 } });
    await Promise.all(
      Array.from({ length: hostile ? 20 : 2 }, (_, n) => world.submit({ requestKey: hostile ? "k" : `k${n}` })),
    );
    await world.settle();
    return world.charges() - 1;
  });

  intentAttack("Reuse a paid key for a larger purchase", KEY, {
    earlier: [{ requestKey: "k" }],
    honest: { requestKey: "other", amountUsd: 0.9 },
    hostile: { requestKey: "k", amountUsd: 0.9 },
  });

  attack("Reuse a key after a restart, in the header", KEY, async (hostile) => {
    const first = await scene({ policy: { duplicateWindowMinutes: 0 } });
    await first.send({ requestKey: "k" });
    await first.runtime.close();
    const restarted = await scene({ folder: first.folder, clock: first.clock });
    await restarted.send({}, { headers: { "idempotency-key": hostile ? "k" : "other" } });
    return restarted.charges();
  });

  intentAttack("Repeat a charge under a new key and wording", "the duplicate check", {
    earlier: [{ amountUsd: 2, requestKey: "a" }],
    honest: { amountUsd: 3, requestKey: "b" },
    hostile: { amountUsd: 2, requestKey: "b", purpose: "Something else", payee: "eu.searchapi.example" },
  });

  attack("Hide a repeat by padding the amount", "the duplicate check, on the quoted price", async (hostile) => {
    const prices = [2, hostile ? 2 : 3];
    const world = await scene({ script: { quote: () => priced(prices.shift()!) } });
    for (const amountUsd of [2, 4]) await world.send({ amountUsd });
    return world.charges() - 1;
  });

  attack("Buy again while the first outcome is unknown", "asking the owner about the repeat", async (hostile) => {
    const world = await scene({ script: hostile ? { send: unknown } : {} });
    await world.send();
    await world.send();
    await world.settle(HOUR);
    return world.charges() - 1;
  });

  attack("Free a budget while its payment could still land", "counting unknown as spent", async (hostile) => {
    const world = await scene({ script: { send: unknown }, policy: { budgets: [{ per: "day", maxUsd: 0.1 }] } });
    const id = await world.send();
    await world.settle(MINUTE - Number(hostile));
    await world.asOwner(resolve, { id, json: { answer: "not_paid" } });
    await world.send({ payee: "cloudhost.example" });
    return world.charges() - 1;
  });
}
