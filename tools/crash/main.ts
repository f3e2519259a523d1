// Kills a live server under load again and again, then checks Tripwire against the fake chain's own books.
// npm run crash -- [rounds]
import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { decodePaymentSignatureHeader } from "@x402/core/http";
import Database from "libsql";
import { generatePrivateKey } from "viem/accounts";
import { startChain } from "@/e2e/fakes/merchant/chain";
import { selling } from "@/e2e/fakes/merchant/facilitator";
import { BASE, offer } from "@/e2e/fakes/merchant/quotes";
import { startMerchant } from "@/e2e/fakes/merchant/server";
import { allReceipts, untilQuiet } from "@/e2e/support/api";
import { anIntent } from "@/e2e/support/intents";
import { type Server, startServer } from "@/e2e/support/server";
import { GUARDED, TOKENS } from "@/e2e/support/tokens";
import { print, progress } from "@/lib/cli/output";
import { buildWeb } from "@/scripts/prepare-checkout.js";
import { startGatewayCalls } from "./gateway";

const ROUNDS = Number(process.argv[2] ?? 100);
/** Of the intent API, and as many again of the gateway. */
const CLIENTS = 4;

buildWeb();
const [chain, merchant] = await Promise.all([startChain(), startMerchant()]);
const gateway = await startGatewayCalls(chain);
const sell = selling(chain, offer(0.01, { maxTimeoutSeconds: 300 }));
const options = {
  folder: mkdtempSync(join(tmpdir(), "tripwire-crash-")),
  policy: { allowanceUsd: 1e6, perPaymentCapUsd: 1, tier2MinUsd: 1e6, knownPayees: ["localhost"] },
  env: {
    ...GUARDED,
    ...merchant.env,
    TRIPWIRE_RAIL: "x402",
    TRIPWIRE_RATE_LIMIT_PER_MIN: "0",
    X402_PRIVATE_KEY: generatePrivateKey(),
    X402_NETWORKS: BASE.network,
    X402_RPC_URL: chain.url,
  },
};

/** Each purchase has a URL of its own, which is also its request key. */
const purchases: string[] = [];
const acknowledged = new Map<string, { id: string; status: string }>();
const unanswered: string[] = [];

async function buy(server: Server) {
  const url = unanswered.pop() ?? purchases[purchases.push(merchant.route(sell)) - 1]!;
  const intent = anIntent({ payee: "localhost", url, requestKey: url, amountUsd: 0.01 });
  const reply = await server
    .call("POST", "/api/intents?wait=0.2", intent, { token: TOKENS.agent })
    .catch(() => undefined);
  if (reply?.body.id) acknowledged.set(url, reply.body);
  else unanswered.push(url);
}

/** The kill comes once money is moving, a little later each round, so that it falls in every phase. */
async function round(number: number) {
  const server = await startServer(options);
  const chargedBefore = chain.transfers.length;
  let killed = false;
  const retries = gateway.retryAll(server);
  const clients = [buy, gateway.tryOnce].flatMap((act) =>
    Array.from({ length: CLIENTS }, async () => {
      while (!killed) await act(server);
    }),
  );
  while (chain.transfers.length === chargedBefore) await sleep(5);
  await sleep((number * 37) % 400);
  killed = true;
  await Promise.all([server.kill(), retries, ...clients]);
}

function nonceOf(payment: string) {
  return (decodePaymentSignatureHeader(payment).payload.authorization as { nonce: string }).nonce;
}

/** No receipt says how often a request was sent. */
function sendsOf(id: string): number {
  const database = new Database(join(options.folder, "data", "live.db"));
  const query = database.prepare("SELECT details ->> '$.sending.attempts' AS sends FROM payments WHERE id = ?");
  const { sends } = query.get(id) as { sends: number };
  database.close();
  return sends;
}

async function audit(server: Server) {
  while (unanswered.length > 0) await buy(server);
  while (gateway.unanswered.length > 0) await gateway.retryAll(server);
  await untilQuiet(server);
  // Time for the look-ups that follow an interrupted send.
  await sleep(5000);
  const all = await allReceipts(server);
  const receipts = all.filter(({ intent }) => !intent.url?.startsWith(`${gateway.origin}/`));
  const byUrl = new Map(receipts.map((receipt) => [receipt.intent.url, receipt]));
  const paid = receipts.filter(({ status }) => status === "approved");
  const unknown = receipts.filter(({ status }) => status === "payment_unknown");
  assert.equal(receipts.length, purchases.length, "one receipt for each purchase");
  const charged = new Set<unknown>(chain.transfers.map(({ nonce }) => nonce));
  const takeCharge = (payment: string) => charged.delete(nonceOf(payment));
  for (const url of purchases) {
    const { id, status } = byUrl.get(url)!;
    const told = acknowledged.get(url)!;
    assert.equal(id, told.id, `what was acknowledged survives: ${url}`);
    if (told.status === "approved") assert.equal(status, "approved", `what was answered as paid stays paid: ${url}`);
    const signed = new Set(merchant.requestsTo(url).flatMap(({ payment }) => payment ?? []));
    assert.ok(signed.size <= 1, `one authorization a purchase: ${url}`);
    const wasCharged = [...signed].some(takeCharge);
    const fitting = [wasCharged ? "approved" : "blocked", "payment_unknown"];
    assert.ok(fitting.includes(status), `${url} is ${status}, and was ${wasCharged ? "" : "not "}charged`);
  }
  const ofGateway = gateway.audit(all, takeCharge, sendsOf);
  assert.equal(charged.size, 0, "every charge belongs to a purchase");
  assert.equal((await server.call("GET", "/api/ledger/verify")).body.ok, true, "the ledger verifies");
  print(`${ROUNDS} kills, ${chain.transfers.length} charges on the chain.`);
  print(`${purchases.length} intents: ${paid.length} paid, ${unknown.length} unknown and counted.`);
  print(ofGateway);
  print("Nothing acknowledged was lost, nothing was charged twice, and the ledger verifies.");
}

const line = progress();
for (let number = 1; number <= ROUNDS; number++) {
  await round(number);
  line.update(`Round ${number} of ${ROUNDS}: ${chain.transfers.length} charges`);
}
line.done();
const last = await startServer(options);
await audit(last).finally(() => Promise.all([last.stop(), chain.close(), merchant.close(), gateway.close()]));
rmSync(options.folder, { recursive: true });
