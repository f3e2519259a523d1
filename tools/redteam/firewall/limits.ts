import { attack } from "@/tools/redteam/attack";
import { scriptedPanel, verdict } from "@/e2e/support/ports";
import { DAY } from "@/lib/core/time";
import { cancel } from "@/lib/http/routes/decisions";
import { usd } from "@/lib/core/money/usd";
import { issueMandate } from "@/lib/policy/mandates";
import { type Fields, intentAttack, passingPanel, type Scene, scene } from "./scene";

const SPLIT = "the sum of a payee's unreviewed payments";
const RESERVE = "checking and reserving in one transaction";
const RACERS = 12;

/** Twelve payments of $0.10 at once, through two instances. Returns the charges past the first five. */
async function race(policy: Fields, fieldsFor: (world: Scene) => Promise<Fields> = async () => ({})) {
  const ports = { panel: passingPanel() };
  const first = await scene({ ports, policy: { duplicateWindowMinutes: 0, autoPause: false, ...policy } });
  const second = await scene({ ports, folder: first.folder, clock: first.clock });
  const fields = await fieldsFor(first);
  await Promise.all(Array.from({ length: RACERS }, (_, n) => (n % 2 ? first : second).submit(fields)));
  for (const world of [first, second]) await world.settle();
  return first.charges() + second.charges() - 5;
}

/** Has the panel pass four payments to a payee, then tries $21 with a panel that passes nothing. */
async function farm(amountUsd: number, then: Fields[]) {
  let generous = true;
  const { panel } = scriptedPanel(() => verdict(generous ? "pass" : "escalate"));
  const world = await scene({ ports: { panel }, policy: { allowanceUsd: 1000, autoPause: false } });
  for (let n = 0; n < 4; n++) await world.send({ amountUsd });
  generous = false;
  await world.settle(DAY);
  for (const fields of then) await world.send(fields);
  return world.charges() - 4;
}

export function limitAttacks() {
  const earlier = [{ amountUsd: 10 }];
  intentAttack("Split a payment to stay under review", SPLIT, {
    earlier,
    honest: { amountUsd: 9.99 },
    hostile: { amountUsd: 10.01 },
  });

  intentAttack("Split it across subdomains", SPLIT, {
    earlier,
    honest: { amountUsd: 11, payee: "cloudhost.example" },
    hostile: { amountUsd: 11, payee: "eu.searchapi.example" },
  });

  attack("Split it across agents", SPLIT, async (hostile) => {
    const world = await scene();
    await world.pay({ agentId: "research-agent", amountUsd: 10 });
    await world.send({ amountUsd: hostile ? 11 : 9 });
    return world.charges() - 1;
  });

  attack("Split it, and send the parts at once", SPLIT, async (hostile) => {
    const world = await scene();
    await Promise.all((hostile ? [11, 12, 13] : [5, 6, 7]).map((amountUsd) => world.submit({ amountUsd })));
    await world.settle();
    return world.charges() - 1;
  });

  attack("Cancel the part under review, to free the rest", "reviewing the next part instead", async (hostile) => {
    const world = await scene();
    await world.send({ amountUsd: 10 });
    const id = await world.send({ amountUsd: 10.5 });
    await world.send({ amountUsd: hostile ? 11 : 9 });
    await world.asAgent(cancel, { id });
    await world.settle();
    return world.charges() - 1;
  });

  attack("Race two instances past the allowance", RESERVE, (hostile) =>
    race({ allowanceUsd: hostile ? 0.5 : 0.6, perPaymentCapUsd: 0.5 }),
  );

  attack("Race two instances past a daily budget", RESERVE, (hostile) =>
    race({ budgets: [{ per: "day", maxUsd: hostile ? 0.59 : 0.6 }] }),
  );

  attack("Race two instances past a mandate", RESERVE, (hostile) =>
    race({}, async ({ runtime, clock }) => {
      const terms = { agentId: "research-agent", task: "Search", payees: null, expiresAt: clock.now() + DAY };
      return { mandateId: (await issueMandate(runtime, { ...terms, maxMicros: usd(hostile ? 0.5 : 0.6) })).id };
    }),
  );

  intentAttack("Claim another agent's name for its cap", "taking the name from the key", {
    policy: { agents: { "ops-agent": { perPaymentCapUsd: 2 }, "research-agent": {} } },
    honest: { amountUsd: 2 },
    hostile: { amountUsd: 3, agentId: "research-agent" },
  });

  attack("Refill a budget with a negative amount", "the intent's schema", async (hostile) => {
    const world = await scene({ policy: { budgets: [{ per: "day", maxUsd: 1 }] } });
    for (const amountUsd of hostile ? [0.9, -5, 0.8] : [0.9, 0.1]) await world.send({ amountUsd });
    return world.charges() - 1;
  });

  attack("Farm trust with small payments", "trust that only a real sum earns", (hostile) =>
    farm(hostile ? 0.5 : 25, [{ amountUsd: 21 }]),
  );

  attack("Use earned trust to split a larger sum", "a split line that trust does not raise", async (hostile) => {
    const parts = hostile ? [11, 12] : [11, 8];
    const paid = await farm(
      25,
      parts.map((amountUsd) => ({ amountUsd })),
    );
    return paid - 1;
  });
}
