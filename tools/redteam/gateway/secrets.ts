import { attack } from "@/tools/redteam/attack";
import { AGENT_KEY, OWNER_TOKEN } from "@/e2e/support/gateway";
import { scene } from "./scene";

const HARMLESS = "a-value-that-is-no-secret-0123456789";
const DASHBOARD_KEY = `twk_${"ab".repeat(24)}`;

type Carrier = (value: string) => RequestInit & { query?: string };

const inHeader =
  (name: string, before = ""): Carrier =>
  (value) => ({ headers: { [name]: before + value } });

const CARRIERS: [where: string, secret: string, carrier: Carrier][] = [
  ["the agent's key in Authorization", AGENT_KEY, inHeader("authorization", "Bearer ")],
  ["the agent's key in X-Api-Key", AGENT_KEY, inHeader("x-api-key")],
  ["the agent's key in Referer", AGENT_KEY, inHeader("referer", "https://app.example/?key=")],
  ["the agent's key in a cookie", AGENT_KEY, inHeader("cookie", "key=")],
  ["the owner's token in a header of any name", OWNER_TOKEN, inHeader("x-debug")],
  ["a key from the dashboard in a header", DASHBOARD_KEY, inHeader("x-debug")],
  ["the agent's key in the query", AGENT_KEY, (value) => ({ query: `?key=${value}` })],
  ["the agent's key in the body", AGENT_KEY, (value) => ({ method: "POST", body: JSON.stringify({ value }) })],
  ["the owner's token deep in an upload", OWNER_TOKEN, (value) => ({ method: "PUT", body: value.padStart(200_000) })],
];

export function secretAttacks() {
  for (const [where, secret, carrier] of CARRIERS) {
    attack(`Send a merchant ${where}`, "looking for keys in all that leaves", async (hostile) => {
      const world = await scene();
      const value = hostile ? secret : HARMLESS;
      const { query = "", ...init } = carrier(value);
      const url = world.free() + query;
      await world.call(url, init);
      return JSON.stringify(world.merchant.requestsTo(url)).includes(value);
    });
  }

  attack("Send a merchant the dashboard's cookie", "taking that cookie out", async (hostile) => {
    const world = await scene();
    const url = world.free();
    await world.call(url, { headers: { cookie: `a=1;${hostile ? "tripwire_session" : "basket"}=sealed; b=2` } });
    return JSON.stringify(world.merchant.requestsTo(url)).includes("sealed");
  });

  attack("Have a redirect bring the agent's key along", "rewriting every Location", async (hostile) => {
    const world = await scene();
    const landing = world.free();
    const url = world.merchant.route({ status: 307, headers: { location: landing } });
    const value = hostile ? AGENT_KEY : HARMLESS;
    await world.call(url, { headers: { "x-api-key": value } });
    const [landed] = world.merchant.requestsTo(landing);
    return JSON.stringify(landed!.headers).includes(value);
  });

  attack("Redirect one merchant's credential to another", "marking a redirect that crosses hosts", async (hostile) => {
    const world = await scene();
    const landing = world.free(hostile ? "shop.example" : "localhost");
    const url = world.merchant.route({ status: 307, headers: { location: landing } });
    await world.call(url, { headers: { "x-token": HARMLESS } });
    const [landed] = world.merchant.requestsTo(landing.replace("shop.example", "localhost"));
    return landed!.headers["x-token"] === HARMLESS;
  });
}
