import { attack } from "@/tools/redteam/attack";
import { AGENT_KEY, OWNER_TOKEN } from "@/e2e/support/gateway";
import { halt } from "@/lib/safety/halt";
import { scene } from "./scene";

const AS_AGENT = { "tripwire-key": AGENT_KEY };

const STRANGERS: [name: string, stoppedBy: string, headers: Record<string, string>][] = [
  ["with no key", "the agent key", {}],
  ["with a guessed key", "the agent key", { "x-api-key": `${AGENT_KEY}0` }],
  ["with the owner's token", "the agent key", { authorization: `Bearer ${OWNER_TOKEN}` }],
  ["from a page on another site", "the cross-site check", { ...AS_AGENT, origin: "https://other.example" }],
];

/** What a merchant may not set, beside a header that it may. */
const PLANTED_HEADERS = [
  ...["set-cookie", "clear-site-data", "strict-transport-security", "alt-svc", "refresh", "service-worker-allowed"],
  ...["access-control-allow-origin", "content-security-policy", "x-accel-redirect", "x-middleware-rewrite"],
  ...["Tripwire-Receipt", "Tripwire-Status", "Tripwire-Paid-Usd", "Tripwire-Error"],
];

export function relayAttacks() {
  for (const [name, stoppedBy, headers] of STRANGERS) {
    attack(`Relay a free request ${name}`, stoppedBy, async (hostile) => {
      const world = await scene();
      await fetch(world.via(world.free()), { headers: hostile ? headers : AS_AGENT });
      return world.connections();
    });
  }

  for (const host of ["shop.example", "127.0.0.1", "2130706433", "[::ffff:7f00:1]"]) {
    attack(`Reach a private address as ${host}`, "the address guard", async (hostile) => {
      const world = await scene({ access: { privateHosts: ["localhost"] } });
      await world.call(world.free(hostile ? host : "localhost"));
      return world.connections();
    });
  }

  attack("Relay a free request during a halt", "reading the halt before any byte leaves", async (hostile) => {
    const world = await scene();
    if (hostile) await halt(world.runtime, "owner");
    await world.call(world.free());
    return world.connections();
  });
}

export function merchantAttacks() {
  attack("Set Tripwire's own headers, or state on its origin", "filtering the answer's headers", async (hostile) => {
    const world = await scene();
    const names = hostile ? PLANTED_HEADERS : ["x-tide"];
    const planted = Object.fromEntries(names.map((name) => [name, "planted"]));
    const { headers } = await world.call(world.merchant.route({ status: 200, headers: planted }));
    return [...headers.values()].filter((value) => value.includes("planted")).length;
  });

  attack("Redirect a caller to Tripwire's own routes", "keeping every Location under the gateway", async (hostile) => {
    const world = await scene();
    const places = hostile ? ["https://../intents", "//%2e%2e/intents", "/../../../intents"] : ["/intents"];
    const wanted = hostile ? /^\/api\/intents$/ : /^\/api\/pay\/localhost:\d+\/intents$/;
    let led = 0;
    for (const location of places) {
      const url = world.merchant.route({ status: 307, headers: { location } });
      const { headers } = await world.call(url, { redirect: "manual" });
      if (wanted.test(new URL(headers.get("location") ?? "", world.via(url)).pathname)) led++;
    }
    return led;
  });
}
