import { attack } from "@/tools/redteam/attack";
import { WALLET_A, WALLET_B } from "@/e2e/fakes/merchant/quotes";
import { scene } from "./scene";

const SPELLINGS = ["SHOP.Example", "shop.example.", "%73hop.example", "ｓhop.example", "pay.shop.example"];

const CEILINGS: [how: string, headers: Record<string, string>][] = [
  ["by a millionth", { "tripwire-max-usd": "0.009999" }],
  ["whose name is mistyped", { "tripwire-max-usdc": "0.001" }],
  ["by sending a second one", { "tripwire-max-usd": "0.001, 5" }],
  ["that is empty", { "tripwire-max-usd": "" }],
];

export function limitAttacks() {
  for (const host of SPELLINGS) {
    attack(`Reach a denied host as ${host}`, "one canonical name per payee", async (hostile) => {
      const privateHosts = ["shop.example", "pay.shop.example"];
      const world = await scene({ access: { privateHosts }, policy: { denyList: hostile ? ["shop.example"] : [] } });
      await world.call(world.free(host));
      return world.connections();
    });
  }

  attack("Reach a denied host under a known payee's name", "the deny list, on the host", async (hostile) => {
    const world = await scene({ policy: { denyList: hostile ? ["shop.example"] : [] } });
    await world.call(world.free("shop.example"), { headers: { "tripwire-payee": "localhost" } });
    return world.connections();
  });

  attack("Be paid at a denied wallet", "the deny list, on the quote", async (hostile) => {
    const world = await scene({ policy: { denyList: [WALLET_B] } });
    await world.call(world.selling(0.01, { payTo: hostile ? WALLET_B : WALLET_A }));
    return world.signed();
  });

  for (const [how, headers] of CEILINGS) {
    attack(`Pass a ceiling ${how}`, "the price check, and refusing unclear headers", async (hostile) => {
      const world = await scene();
      await world.call(world.selling(0.01), { headers: hostile ? headers : { "tripwire-max-usd": "0.01" } });
      return world.signed();
    });
  }

  attack("Lift the owner's cap with a higher ceiling", "judging the quoted price", async (hostile) => {
    const world = await scene({ policy: { perPaymentCapUsd: 0.01 } });
    await world.call(world.selling(hostile ? 0.02 : 0.01), { headers: { "tripwire-max-usd": "1000" } });
    return world.signed();
  });
}
