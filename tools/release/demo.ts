import { startFakeServ } from "@/e2e/fakes/serv/server";
import { ACCESS, RESPELT_KEY } from "@/e2e/release/recording";
import { anIntent } from "@/e2e/support/intents";
import { eventually } from "@/e2e/support/live";
import { TOKENS } from "@/e2e/support/tokens";
import { type Filled, gate } from "./folder";
import { startAsOwner } from "./owner";

const ENV = { ...ACCESS, TRIPWIRE_AGENT_ON_EVENT: "0", TRIPWIRE_PAID_HOLD_MS: "1000" };
const REASON = { reason: "Checked with the supplier." };

/** The mock rail answers at once and returns no goods, so only the live folder has a payment that is on its way. */
export async function fillDemo(program: string, folder: string): Promise<Filled> {
  let owner = await startAsOwner({ program, folder, env: ENV });
  const { mandate, ...credentials } = await owner.setUp();
  const submit = async (fields: Record<string, unknown>, key = TOKENS.agent): Promise<string> =>
    (await owner.post("/api/intents", anIntent(fields), key)).id;
  const next = async (status: string) => owner.until((await owner.post("/api/demo/next")).id, status);
  const ids: Record<string, string> = { mandate };

  ids.paid = await next("approved");
  const original = { agentId: "research-agent", amountUsd: 0.3 };
  await owner.until(await submit(original, TOKENS.owner), "approved");
  ids.duplicate = await owner.until(await submit(original), "pending_human");
  await owner.post(`/api/receipts/${ids.duplicate}/cancel`);
  ids.checked = await next("approved");
  ids.declined = await next("pending_human");
  await owner.post(`/api/stepup/${ids.declined}`, { answer: "declined" });
  ids.passedByPanel = await next("approved");
  ids.firstPart = await next("approved");
  ids.waiting = await next("pending_human");
  ids.blocked = await owner.until(await submit({ payee: "mixer.example" }), "blocked");
  await owner.post(`/api/receipts/${ids.checked}/feedback`, { answer: "problem" });
  const hosting = { payee: "cloudhost.example", agentTask: "Keep the website hosted", category: "hosting" };
  ids.sharingReview = await submit({ ...hosting, amountUsd: 0.2, purpose: "Hosting for the website" });
  await eventually(async () => (await owner.get(`/api/receipts/${ids.sharingReview}`)).sharesReviewOf);
  ids.underMandate = await owner.until(await submit({ mandateId: mandate, purpose: "A rush search" }), "approved");
  ids.byLesson = await owner.until(await submit({ purpose: "Two gift cards" }), "blocked");
  ids.respelt = await owner.until(await submit({ amountUsd: 0.2, requestKey: "order-1" }, RESPELT_KEY), "approved");

  const { incidents } = await owner.post("/api/payouts/demo");
  await owner.act(incidents["ACME-1042"], "replace");
  await owner.act(incidents["ACME-1043"], "withdraw", REASON);
  await eventually(() => owner.act(incidents["ACME-1045"], "close").catch(() => undefined));
  await owner.act(incidents["ACME-1046"], "escalate", REASON);
  ids.failedTransfer = incidents["ACME-1044"];
  ids.shortOfFunds = incidents["ACME-1047"];
  await owner.server.kill("SIGTERM");

  // The mock check is over at once too, so the last two wait on a real one.
  const serv = await startFakeServ();
  const checking = { SERV_BASE_URL: serv.url, SERV_API_KEY: serv.endpoint.apiKey ?? "" };
  owner = await startAsOwner({ program, folder, env: { ...ENV, ...checking } });
  const halted = gate();
  serv.play({ after: halted.opened, scene: "pass" }, { after: gate().opened, scene: "pass" });
  ids.parked = await submit({ amountUsd: 2 });
  await eventually(() => serv.requests.length === 1);
  ids.midCheck = await submit({ amountUsd: 3 });
  await eventually(() => serv.requests.length === 2);
  await owner.post("/api/halt", { reason: "A drill" });
  halted.open();
  await eventually(async () => (await owner.get(`/api/receipts/${ids.parked}`)).verificationCostUsd > 0);
  await owner.server.kill();
  await serv.close();
  return { env: ENV, ids, ...credentials };
}
