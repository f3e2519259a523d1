import { newDeviceKey, softwareAuthenticator } from "@/e2e/support/authenticator";
import { eventually } from "@/e2e/support/live";
import { ORIGIN } from "@/e2e/support/routes";
import { type ProcessOptions, startServer } from "@/e2e/support/server";
import { TOKENS } from "@/e2e/support/tokens";
import { DAY } from "@/lib/core/time";

/** A passkey belongs to an address, and tests present it at this one. */
const BEHIND_PROXY = { "x-forwarded-host": new URL(ORIGIN).host };

/** Starts the release's server, with the ways in which its owner uses it. */
export async function startAsOwner(options: ProcessOptions & { policy?: object }) {
  const server = await startServer({ ...options, env: { ...options.env, TRIPWIRE_TRUST_PROXY: "1" } });
  const passkey = newDeviceKey();
  const device = softwareAuthenticator(ORIGIN, passkey);

  /** Answers the passkey's challenge if there is one, and throws on a refusal. */
  async function ask(method: string, path: string, body?: object, token = TOKENS.owner) {
    const send = (fields?: object) => server.call(method, path, fields, { token, headers: BEHIND_PROXY });
    let reply = await send(body);
    if (reply.body.passkey) reply = await send({ ...body, assertion: device.get(reply.body.passkey) });
    if (reply.status >= 300) throw new Error(`${method} ${path} was refused: ${JSON.stringify(reply.body)}`);
    return reply.body;
  }
  const get = (path: string, token?: string) => ask("GET", path, undefined, token);
  const post = (path: string, body: object = {}, token?: string) => ask("POST", path, body, token);

  async function until(id: string, status: string): Promise<string> {
    await eventually(async () => (await get(`/api/receipts/${id}`)).status === status).catch(async () => {
      throw new Error(`It never became ${status}: ${JSON.stringify(await get(`/api/receipts/${id}`), null, 2)}`);
    });
    return id;
  }

  async function enrol() {
    const { invitation } = await post("/api/passkeys/invitations");
    const credential = device.create(await post("/api/passkeys/options", { invitation }));
    await post("/api/passkeys", { invitation, name: "Phone", credential });
    return passkey;
  }

  /** Gives an installation a little of everything that an owner sets up. */
  async function setUp() {
    const issued = await post("/api/agent-keys", { agentId: "Research-Agent", authority: "operator" });
    const revoked = await post("/api/agent-keys", { agentId: "retired-agent" });
    await ask("DELETE", `/api/agent-keys/${revoked.id}`);

    const terms = { agentId: "ops-agent", task: "Pay for the brand refresh", maxUsd: 5, expiresAt: Date.now() + DAY };
    const [mandate, revokedMandate] = [await post("/api/mandates", terms), await post("/api/mandates", terms)];
    await ask("DELETE", `/api/mandates/${revokedMandate.id}`);

    await post("/api/lessons", { id: "no-gift-cards", pattern: "gift cards?", severity: "block", lesson: "Never." });
    await post("/api/lessons", { id: "rush", pattern: "\\brush\\b", severity: "remind", lesson: "Rush fees add up." });
    await ask("PATCH", "/api/lessons/rush", { unless: "agreed" });

    const { policy } = await get("/api/policy");
    const budgets = [{ agent: "ops-agent", per: "month", maxUsd: 900 }];
    const edited = await post("/api/policy/preview", { policy: { ...policy, budgets } });
    await post("/api/policy/apply", { id: edited.id });
    const denial = await post("/api/policy/preview", { payee: "casino.example", action: "block" });
    await post("/api/policy/apply", { id: denial.id });

    const { headers } = await server.call("POST", "/api/login", { token: TOKENS.owner });
    const cookie = headers.get("set-cookie")!.split(";")[0]!;
    return { keys: { issued: issued.key, revoked: revoked.key }, cookie, mandate: mandate.id as string };
  }

  const act = (id: string, action: string, body?: object) => post(`/api/payouts/incidents/${id}/${action}`, body);

  return { server, get, post, until, enrol, setUp, act };
}

export type Owner = Awaited<ReturnType<typeof startAsOwner>>;
