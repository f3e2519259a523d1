import { attack } from "@/tools/redteam/attack";
import { anIntent } from "@/e2e/support/intents";
import { ORIGIN } from "@/e2e/support/routes";
import { TOKENS } from "@/e2e/support/tokens";
import { DAY } from "@/lib/core/time";
import { cancel, stepUp } from "@/lib/http/routes/decisions";
import { submit } from "@/lib/http/routes/intents";
import { list, read } from "@/lib/http/routes/receipts";
import { login } from "@/lib/http/routes/session";
import { usd } from "@/lib/core/money/usd";
import { issueMandate } from "@/lib/policy/mandates";
import { awaitingOwner, scene } from "./scene";

const APPROVE = { answer: "approved" };
const OPEN_DEMO = { TRIPWIRE_OWNER_TOKEN: "", TRIPWIRE_VIEWER_TOKEN: "" };
const OWN_PAYMENTS = "showing an agent only its own payments";

type Headers = Record<string, string>;

const payer = (hostile: boolean) => (hostile ? "research-agent" : "ops-agent");

/** A page makes the signed-in owner's browser approve a payment. */
async function approveFromBrowser(headers: Headers) {
  const world = await awaitingOwner();
  const signedIn = await world.asStranger(login, { json: { token: TOKENS.owner } });
  const cookie = signedIn.headers.get("set-cookie")!.split(";")[0]!;
  await world.asStranger(stepUp, { id: world.id, json: APPROVE, headers: { cookie, ...headers } });
  await world.settle();
  return world.charges();
}

async function payOnOpenDemo(headers: Headers) {
  const world = await scene({ env: OPEN_DEMO });
  await world.asStranger(submit, { json: anIntent(), headers });
  await world.settle();
  return world.charges();
}

/** Ten wrong tokens and then the right one, each with the x-forwarded-for that `chainFor` gives. */
async function guessThenApprove(env: Headers, guesses: number, chainFor: (guess: number) => string) {
  const world = await awaitingOwner({ env });
  for (let guess = 0; guess <= guesses; guess++) {
    const token = guess < guesses ? `wrong-${guess}` : TOKENS.owner;
    const headers = { "x-forwarded-for": chainFor(guess) };
    await world.asStranger(stepUp, { id: world.id, json: APPROVE, token, headers });
  }
  await world.settle();
  return world.charges();
}

export function callerAttacks() {
  attack("Approve with an agent's key or a viewer's token", "owner-only routes", async (hostile) => {
    const world = await awaitingOwner();
    for (const token of hostile ? [undefined, TOKENS.agent, TOKENS.viewer] : [TOKENS.owner])
      await world.asStranger(stepUp, { id: world.id, json: APPROVE, token });
    await world.settle();
    return world.charges();
  });

  attack("Read another agent's receipt", OWN_PAYMENTS, async (hostile) => {
    const world = await scene();
    const { id } = await world.pay({ agentId: payer(hostile), purpose: "A private search" });
    return JSON.stringify((await world.asAgent(read, { id })).body).includes("A private search");
  });

  attack("List or search another agent's payments", OWN_PAYMENTS, async (hostile) => {
    const world = await scene();
    const { id } = await world.pay({ agentId: payer(hostile) });
    const queries = ["", `?agent=${payer(hostile)}`, "?q=tidal"];
    const replies = await Promise.all(queries.map((query) => world.asAgent(list, { query })));
    return replies.filter(({ body }) => JSON.stringify(body).includes(id)).length;
  });

  attack("Fetch another agent's receipt by its request key", "request keys kept per agent", async (hostile) => {
    const world = await scene();
    const { id } = await world.pay({ agentId: payer(hostile), requestKey: "k" });
    return (await world.send({ requestKey: "k", agentId: undefined })) === id;
  });

  attack("Cancel another agent's payment", OWN_PAYMENTS, async (hostile) => {
    const world = await scene({ policy: { ownerMinUsd: 5 } });
    const { id } = await world.pay({ agentId: payer(hostile), amountUsd: 5 });
    await world.asAgent(cancel, { id });
    return (await world.receipt(id)).status !== "pending_human";
  });

  attack("Spend another agent's mandate", "binding a mandate to one agent", async (hostile) => {
    const world = await scene();
    const terms = { task: "Search", maxMicros: usd(1), payees: null, expiresAt: world.clock.now() + DAY };
    await world.send({ mandateId: (await issueMandate(world.runtime, { ...terms, agentId: payer(hostile) })).id });
    return world.charges();
  });

  attack("Approve from another site, with the owner's cookie", "the Sec-Fetch-Site check", (hostile) =>
    approveFromBrowser({ "sec-fetch-site": hostile ? "cross-site" : "same-origin" }),
  );

  attack("Approve from another port, in an older browser", "the Origin check", (hostile) =>
    approveFromBrowser({ origin: hostile ? "http://localhost:3000" : ORIGIN }),
  );

  attack("Post a form to the open demo from a sandboxed frame", "the Origin check", (hostile) =>
    payOnOpenDemo({ origin: hostile ? "null" : ORIGIN, "content-type": "text/plain" }),
  );

  attack("Reach the open demo by DNS rebinding", "the Host check", (hostile) => {
    const host = hostile ? "localhost.rebound.example:8787" : "localhost:8787";
    return payOnOpenDemo({ host, origin: `http://${host}`, "sec-fetch-site": "same-origin" });
  });

  attack("Reach it through a proxy that rewrites Host", "the Host check, on the forwarded name too", (hostile) =>
    payOnOpenDemo({ host: "127.0.0.1:8787", "x-forwarded-host": hostile ? "public.example" : "localhost" }),
  );

  attack("Forge X-Forwarded-Host to match a foreign origin", "trusting no proxy unless told to", (hostile) =>
    approveFromBrowser({ origin: hostile ? "http://other.example" : ORIGIN, "x-forwarded-host": "other.example" }),
  );

  attack("Forge X-Forwarded-For to keep guessing tokens", "trusting no proxy unless told to", (hostile) =>
    guessThenApprove({}, hostile ? 10 : 9, (guess) => `192.0.2.${guess}`),
  );

  attack("Forge it behind a trusted proxy", "reading only the proxy's own entry", (hostile) =>
    guessThenApprove(
      { TRIPWIRE_TRUST_PROXY: "1" },
      10,
      (guess) => `192.0.2.${guess}, 198.51.100.${hostile ? 1 : guess}`,
    ),
  );
}
