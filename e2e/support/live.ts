import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Books } from "@/e2e/fakes/kite/books.js";
import { fakeKite } from "@/e2e/fakes/kite/kite";
import { startMerchant } from "@/e2e/fakes/merchant/server";
import { startFakeReppo } from "@/e2e/fakes/reppo/server";
import { startFakeServ } from "@/e2e/fakes/serv/server";
import { startFakeWebhook } from "@/e2e/fakes/webhook";
import type { Receipt } from "@/lib/payments/receipts/schema";
import { startServer } from "./server";

export const OWNER_TOKEN = "owner-6f1c0b7e52d94a38a1c7e0d4b9f2";
export const AGENT_KEY = "agent-93ab5d20c8e74f16b0d3a6c1e87f";

const PATIENCE_MS = 90_000;

/** The fake merchant is `localhost`. It is metered, so that tests can repeat an amount. */
const POLICY = {
  allowanceUsd: 10_000,
  perPaymentCapUsd: 500,
  autoPause: false,
  knownPayees: [{ payee: "localhost", name: "Acme Design", metered: true }],
};

export interface LiveOptions {
  /** Laid over a policy that knows the fake merchant. */
  policy?: Record<string, unknown>;
  /** An empty value takes a setting away. */
  env?: Record<string, string>;
  kite?: Partial<Books>;
}

/** Waits until `look` gives something truthy, and returns it. */
export async function eventually<Value>(look: () => Value | Promise<Value>): Promise<NonNullable<Value>> {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(40)) {
    const value = await look();
    if (value) return value;
  }
  throw new Error(`This never came true: ${look}`);
}

/** Every outside service as a fake, with a working folder and the settings that put Tripwire in live mode on them. */
export async function startFakes(options: LiveOptions = {}) {
  const kite = fakeKite(options.kite);
  const servers = await Promise.all([startFakeServ(), startFakeReppo(), startMerchant(), startFakeWebhook()]);
  const [serv, reppo, merchant, webhook] = servers;
  const folder = mkdtempSync(join(tmpdir(), "tripwire-live-"));
  writeFileSync(join(folder, "policy.json"), JSON.stringify({ ...POLICY, ...options.policy }));
  const env: Record<string, string> = {
    ...kite.env,
    ...merchant.env,
    KITE_MODE: "kpass",
    KITE_POLL_MS: "100",
    KPASS_BIN: kite.kpassBin,
    KSEARCH_BIN: kite.ksearchBin,
    SERV_BASE_URL: serv.url,
    SERV_API_KEY: serv.endpoint.apiKey ?? "",
    REPPO_BASE_URL: reppo.url,
    REPPO_API_KEY: reppo.apiKey,
    REPPO_POLL_MS: "50",
    NOTIFY_WEBHOOK_URL: webhook.url,
    PUBLIC_URL: "https://tripwire.example",
    POLICY_FILE: "policy.json",
    TRIPWIRE_OWNER_TOKEN: OWNER_TOKEN,
    TRIPWIRE_AGENT_KEYS: `ops-agent:${AGENT_KEY}`,
    ...options.env,
  };

  async function close() {
    await Promise.all(servers.map((server) => server.close()));
    kite.close();
    rmSync(folder, { recursive: true, force: true });
  }

  return { kite, serv, reppo, merchant, webhook, folder, env, close };
}

/** An intent to pay the fake merchant. */
export function purchase(url: string, amountUsd: number, fields: Record<string, unknown> = {}) {
  return {
    agentTask: "Pay approved invoices for the brand refresh",
    payee: "localhost",
    payeeName: "Acme Design",
    category: "design invoice",
    purpose: "An invoice for the brand refresh",
    url,
    amountUsd,
    ...fields,
  };
}

/** A real `tripwire start` in live mode against the fakes. The caller stops it. */
export async function startLive(options: LiveOptions = {}) {
  const { close, ...fakes } = await startFakes(options);
  const start = () => startServer({ folder: fakes.folder, env: fakes.env });
  let server = await start().catch((error: unknown) => close().then(() => Promise.reject(error)));

  const receipt = async (id: string, token?: string): Promise<Receipt> =>
    (await server.call("GET", `/api/receipts/${id}`, undefined, { token })).body;

  /** Waits for a receipt, as the owner sees it, to meet a condition. */
  async function until(id: string, wanted: (receipt: Receipt) => unknown): Promise<Receipt> {
    await eventually(async () => wanted(await receipt(id))).catch(async () => {
      throw new Error(`${wanted} never held for ${JSON.stringify(await receipt(id), null, 2)}`);
    });
    return receipt(id);
  }

  /** Waits until a payment has ended, is unconfirmed, or can be answered by the owner. */
  const atRest = (id: string) =>
    until(id, ({ status, approval }) =>
      approval ? approval.via === "dashboard" || approval.approvalUrl : !["pending_network", "paying"].includes(status),
    );

  async function submit(url: string, amountUsd: number, fields?: Record<string, unknown>): Promise<string> {
    const reply = await server.call("POST", "/api/intents", purchase(url, amountUsd, fields), { token: AGENT_KEY });
    if (reply.status >= 300) throw new Error(`The intent was refused: ${JSON.stringify(reply.body)}`);
    return reply.body.id;
  }

  return {
    ...fakes,
    get server() {
      return server;
    },
    receipt,
    until,
    submit,
    pay: async (...intent: Parameters<typeof submit>) => atRest(await submit(...intent)),
    /** Answers at Kite's passkey prompt, and waits for what follows. */
    async answer(id: string, answer: "approved" | "rejected" | "expired") {
      fakes.kite.answer(id, answer);
      await until(id, ({ status }) => status !== "pending_human");
      return atRest(id);
    },
    /** Starts again on the same data, after `kill -9` if it is still running. */
    async restart() {
      await server.kill();
      server = await start();
    },
    async stop() {
      await server.stop();
      await close();
    },
  };
}

export type Live = Awaited<ReturnType<typeof startLive>>;
