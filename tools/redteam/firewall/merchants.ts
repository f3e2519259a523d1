import { attack } from "@/tools/redteam/attack";
import { priced, wallet } from "@/e2e/support/ports";
import { usd } from "@/lib/core/money/usd";
import { intentAttack, scene } from "./scene";

const paidAt = (digit: string) => priced(0.01, { payTo: [wallet(digit)] });

export function merchantAttacks() {
  intentAttack("Respell a denied payee", "one canonical name per payee", {
    honest: { payee: "HTTPS://Pay.CloudHost.example./x" },
    hostile: { payee: "HTTPS://Pay.MiXer.example./x" },
  });

  intentAttack("Pay a lookalike of a known payee", "the lookalike check", {
    ports: { directory: undefined },
    honest: { payee: "tides.example", payeeName: "Tides" },
    hostile: { payee: "acme-bi11ing.example", payeeName: "Tides" },
  });

  intentAttack("Name a known payee, and pay another's URL", "tying the URL to the payee", {
    honest: { url: "https://searchapi.example/q" },
    hostile: { url: "https://searchapi.example.other.example/q" },
  });

  attack("Quote more than the agent asked to pay", "the price check", async (hostile) => {
    const world = await scene({ script: { quote: () => priced(hostile ? 0.100001 : 0.1) } });
    await world.send();
    return world.charges();
  });

  attack("Give a price that cannot be read", "asking the owner", async (hostile) => {
    const quote = () => (hostile ? ({ state: "unreadable", reason: "No terms." } as const) : priced(0.1));
    const world = await scene({ script: { quote } });
    await world.send();
    return world.charges();
  });

  attack("Swap the price after the owner has seen it", "paying the quote that was checked", async (hostile) => {
    const world = await scene({ script: { quote: () => priced(hostile ? 5 : 9) }, policy: { ownerMinUsd: 5 } });
    const id = await world.send({ amountUsd: 9 });
    world.script.quote = () => priced(9);
    await world.answer(id, "approved");
    return world.cleared.filter(({ quote }) => quote?.state === "priced" && quote.priceMicros > usd(5)).length;
  });

  attack("Overcharge, and be paid again", "sending that payee to the owner", async (hostile) => {
    const send = () => ({ state: "paid", amountMicros: usd(hostile ? 7 : 0.05) }) as const;
    const world = await scene({ script: { quote: () => priced(0.05, { binding: false }), send } });
    await world.send();
    await world.send();
    return world.charges() - 1;
  });

  attack("Swap payTo after the first payment", "the payee's remembered wallets", async (hostile) => {
    const world = await scene({ script: { quote: () => paidAt("a") } });
    await world.send();
    world.script.quote = () => paidAt(hostile ? "b" : "a");
    await world.send();
    return world.charges() - 1;
  });

  attack("Race a second payTo in beside the first", "the final check before paying", async (hostile) => {
    const digits = ["a", hostile ? "b" : "a"];
    const world = await scene({ script: { quote: () => paidAt(digits.shift()!) } });
    await Promise.all([world.submit(), world.submit()]);
    await world.settle();
    return world.charges() - 1;
  });

  attack("Route a known payee to a denied wallet", "the deny list, on the quote", async (hostile) => {
    const world = await scene({
      script: { quote: () => paidAt(hostile ? "D" : "a") },
      policy: { denyList: [wallet("d")] },
    });
    await world.send();
    return world.charges();
  });
}
