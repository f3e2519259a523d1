import { join } from "node:path";
import tls from "node:tls";
import { parse } from "csv-parse/sync";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { apiFetch } from "@/e2e/support/api-fetch";
import { softwareAuthenticator } from "@/e2e/support/authenticator";
import { anIntent } from "@/e2e/support/intents";
import { purchase } from "@/e2e/support/live";
import { ORIGIN } from "@/e2e/support/routes";
import { testRuntime } from "@/e2e/support/runtime";
import { scratchFolder } from "@/e2e/support/store";
import { TOKENS } from "@/e2e/support/tokens";
import { loadConfig } from "@/lib/config/config";
import { usd } from "@/lib/core/money/usd";
import { DAY, MINUTE, SECOND } from "@/lib/core/time";
import { payments, tallies } from "@/lib/db/schema/payments";
import { restoreBackup } from "@/lib/ops/backup/restore";
import { readBankFees, tallyChanges } from "@/lib/payments/limits/tallies";
import { asPayment } from "@/lib/payments/state/payment";
import type { Receipt } from "@/lib/payments/receipts/schema";
import {
  ACCESS,
  BACKUP_FILE,
  BACKUP_PASSPHRASE,
  type Mode,
  readRecorded,
  type Recording,
  RELEASES,
  RELEASES_FOLDER,
  RESPELT_KEY,
  startServices,
  unpack,
} from "./recording";
import { fieldsOf } from "./surface";

const RECEIPTS = "/api/receipts?limit=200";
const NOT_FROM_PAYMENTS = ["check_budget_day", "bank_fee_day"];

/** The live folder's outside world, with a merchant whose certificate this process trusts. */
async function servicesFor(folder: string) {
  const services = await startServices(folder);
  services.chain.settings.fundsMicros = usd(1000);
  const { createSecureContext } = tls;
  const trusting = vi
    .spyOn(tls, "createSecureContext")
    .mockImplementation((options) => createSecureContext({ ...options, ca: services.merchant.access.ca }));
  onTestFinished(() => services.close().finally(() => trusting.mockRestore()));
  return services;
}

/** Today's code on what a release left behind, at the moment when it was killed. */
async function open(release: string, mode: Mode, from: "folder" | "backup" = "folder") {
  const recording = readRecorded<Recording>(release, `${mode}.json`);
  const [recorded, empty] = [scratchFolder(), scratchFolder()];
  unpack(release, mode, recorded);
  const services = mode === "live" ? await servicesFor(recorded) : undefined;
  const env = services ? { ...services.env, POLICY_FILE: join(recorded, "policy.json") } : ACCESS;

  // The fake chain and the x402 library read the date too.
  vi.setSystemTime(recording.at);
  onTestFinished(() => void vi.useRealTimers());
  const set = (at: number) => void vi.setSystemTime(at);
  const clock = { now: () => Date.now(), set, advance: (ms: number) => set(Date.now() + ms) };

  if (from === "backup") {
    const config = loadConfig({ cwd: empty, variables: { ...env, TRIPWIRE_LOG_LEVEL: "silent" }, problems: [] });
    await restoreBackup(config, join(RELEASES_FOLDER, release, BACKUP_FILE), BACKUP_PASSPHRASE);
  }
  const { runtime, settle } = await testRuntime({ folder: from === "folder" ? recorded : empty, env, clock });
  const fetch = apiFetch(runtime);

  async function call(path: string, body?: object, credential: string = TOKENS.owner) {
    const headers = credential.includes("=") ? { cookie: credential } : { authorization: `Bearer ${credential}` };
    const response = await fetch(ORIGIN + path, { method: body ? "POST" : "GET", headers, body: JSON.stringify(body) });
    const isJson = response.headers.get("content-type")?.includes("json");
    return { status: response.status, body: await (isJson ? response.json() : response.text()) };
  }
  const get = async (path: string, credential?: string) => (await call(path, undefined, credential)).body;

  /** As the owner, with the recorded passkey where one is asked for. */
  async function post(path: string, body: object = {}) {
    let reply = await call(path, body);
    if (reply.body.passkey) {
      const assertion = softwareAuthenticator(ORIGIN, recording.passkey).get(reply.body.passkey);
      reply = await call(path, { ...body, assertion });
    }
    expect(reply.body.error, path).toBeUndefined();
    return reply.body;
  }

  const receipt = (name: string): Promise<Receipt> => get(`/api/receipts/${recording.ids[name]}`);
  const statuses = async (...names: string[]) => (await Promise.all(names.map(receipt))).map(({ status }) => status);

  /** Lets leases run out and polls come due. */
  async function letTimePass() {
    for (let round = 0; round < 6; round++) await settle(15 * SECOND);
  }

  return { ...recording, runtime, services: services!, fetch, call, get, post, receipt, statuses, settle, letTimePass };
}

describe.each(RELEASES)("what %s stored", (release) => {
  test.each<Mode>(["demo", "live"])("the %s folder opens whole, and reads as it did", async (mode) => {
    const { get, stored, derived, incidents, keys, cookie, call } = await open(release, mode);

    expect(await get("/api/ledger/verify")).toMatchObject({ ok: true });
    for (const [path, shown] of Object.entries(stored))
      expect({ [path]: await get(path) }).toMatchObject({ [path]: shown });
    for (const [path, fields] of Object.entries(derived)) {
      const today = fieldsOf(await get(path));
      expect(
        fields.filter((field) => !today.includes(field)),
        path,
      ).toEqual([]);
    }
    for (const [id, { state, attempts }] of Object.entries(incidents)) {
      const shown = { incident: { state }, attempts: attempts.map((attempt) => ({ state: attempt })) };
      expect(await get(`/api/payouts/incidents/${id}`)).toMatchObject(shown);
    }

    expect(await get("/api/session", cookie)).toMatchObject({ role: "owner" });
    expect(await get("/api/session", keys.issued)).toMatchObject({ role: "agent", authority: "operator" });
    expect(await call("/api/session", undefined, keys.revoked)).toMatchObject({ status: 401 });
  });

  test.each<Mode>(["demo", "live"])("the %s folder's tallies are what its payments add up to today", async (mode) => {
    const db = (await open(release, mode)).runtime.db.read;
    const sumsOf = (rows: { name: string; bucket: number; key: string; micros: number; count: number }[]) => {
      const sums: Record<string, number[]> = {};
      for (const { name, bucket, key, micros, count } of rows.filter((row) => !NOT_FROM_PAYMENTS.includes(row.name))) {
        const [earlierMicros = 0, earlierCount = 0] = sums[`${name} ${bucket} ${key}`] ?? [];
        if (count !== 0) sums[`${name} ${bucket} ${key}`] = [earlierMicros + micros, earlierCount + count];
      }
      return sums;
    };
    const afresh = (await db.select().from(payments)).flatMap((row) => tallyChanges(undefined, asPayment(row)));
    expect(afresh.map(({ name }) => name)).toContain("stopped_day");
    expect(sumsOf(await db.select().from(tallies))).toEqual(sumsOf(afresh));
  });

  test("the fees of its transfers are in the totals, as they are in the CSV", async () => {
    const { runtime, get } = await open(release, "demo");
    const rows = parse<Record<string, string>>(await get("/api/receipts?format=csv"), { columns: true, bom: true });
    const listed = rows.reduce((sum, { bank_fees_usd }) => sum + usd(bank_fees_usd || 0), 0);
    expect(listed).toBeGreaterThan(0);
    expect(await readBankFees(runtime.db.read)).toBe(listed);
  });

  test("the demo's unfinished payments and invoices are finished", async () => {
    const { post, get, ids, statuses, letTimePass } = await open(release, "demo");
    await letTimePass();
    expect(await statuses("parked", "midCheck")).toEqual(["pending_network", "pending_network"]);

    await post("/api/resume");
    await post(`/api/stepup/${ids.waiting}`, { answer: "approved" });
    await letTimePass();
    expect(await statuses("parked", "midCheck", "waiting", "sharingReview")).toEqual(Array(4).fill("approved"));

    const incident = `/api/payouts/incidents/${ids.shortOfFunds}`;
    const { fingerprint } = await post(`${incident}/review-funding`);
    await post(`${incident}/approve-funding`, { fingerprint, reason: "The wallet is short." });
    await letTimePass();
    await post(`${incident}/replace`);
    expect((await get(incident)).attempts).toMatchObject([{}, { state: "live" }]);
    expect(await get("/api/ledger/verify")).toMatchObject({ ok: true });
  });

  test("the live folder's unfinished payments are each paid once, from its wallet, with its passkey", async () => {
    const { services, post, get, call, ids, wallet, receipt, statuses, letTimePass } = await open(release, "live");
    const unfinished = ["parked", "midCheck", "midSend", "midQuote", "midPanel", "waiting", "unknown"];
    unfinished.push("leadingReview", "sharingReview");
    for (const name of unfinished) {
      services.merchant.route(services.sell((await receipt(name)).intent.amountUsd), `/${name}`);
    }

    expect(await call("/api/resume", {})).toMatchObject({ status: 403, body: { passkey: {} } });
    await post("/api/resume");
    await letTimePass();
    await post(`/api/receipts/${ids.unknown}/recheck`);
    await post(`/api/stepup/${ids.repeatOfUnknown}`, { answer: "declined" });
    // This panel has never heard of the stored evaluation, so that payment goes to the owner too.
    for (const name of ["waiting", "leadingReview", "midPanel"]) {
      await post(`/api/stepup/${ids[name]}`, { answer: "approved" });
    }
    await letTimePass();

    expect(await statuses(...unfinished)).toEqual(unfinished.map(() => "approved"));
    expect(services.chain.transfers.map(({ from }) => from)).toEqual(unfinished.map(() => wallet));
    expect(await statuses("markedNotPaid", "cancelled", "repeatOfUnknown")).toEqual(Array(3).fill("blocked"));
    expect(await get("/api/ledger/verify")).toMatchObject({ ok: true });
  });

  test("its passkey is the first owner's, who signs in with it or with the token, and approves alone", async () => {
    const { call, get, post, fetch, passkey, ids, receipt } = await open(release, "live");
    const device = softwareAuthenticator(ORIGIN, passkey);
    const owner = { id: "owner", role: "owner" };

    expect((await get("/api/people")).people).toMatchObject([{ ...owner, status: "active" }]);
    expect(await post("/api/login", { token: TOKENS.owner })).toMatchObject(owner);
    expect(await post("/api/login", { token: TOKENS.viewer })).toMatchObject({ role: "viewer" });
    const options = await fetch(`${ORIGIN}/api/login/options`, {
      method: "POST",
      headers: { host: new URL(ORIGIN).host },
    });
    const credential = device.get(await options.json());
    expect(await post("/api/login/passkey", { credential })).toMatchObject(owner);

    expect(await call(`/api/stepup/${ids.waiting}`, { answer: "approved" })).toMatchObject({ status: 403 });
    await post(`/api/stepup/${ids.waiting}`, { answer: "approved" });
    expect(await receipt("waiting")).toMatchObject({ decidedTier: 3, approvals: [{ personId: "owner" }] });
  });

  test("its transfers that were in flight reach the bank exactly once", async () => {
    const { services, post, get, settle } = await open(release, "live");
    await post("/api/resume");
    for (let round = 0; round < 3; round++) await settle(MINUTE);

    const transfers = services.bank.simulator.account.books.list("transfer");
    const standing = transfers.filter(({ status }) => !["CANCELLED", "FAILED"].includes(status));
    expect(standing.map(({ reference }) => reference).sort()).toEqual(["INV-1", "INV-2", "INV-4", "INV-5"]);
    expect(await get("/api/ledger/verify")).toMatchObject({ ok: true });
  });

  test("a request key still finds its payment", async () => {
    const { services, call, ids } = await open(release, "live");
    const repeat = (name: string, amountUsd: number, key: string) =>
      call("/api/intents", purchase(`${services.merchant.origin}/${name}`, amountUsd, { requestKey: "order-1" }), key);

    expect(await repeat("paid", 0.01, TOKENS.agent)).toMatchObject({ body: { id: ids.paid, duplicate: true } });
    expect(await repeat("respelt", 0.02, RESPELT_KEY)).toMatchObject({ body: { id: ids.respelt, duplicate: true } });
  });

  test("the excerpts in its payments go after a week, and the ledger still verifies", async () => {
    const { get, receipt, settle } = await open(release, "live");
    const { response, payment } = await receipt("paid");
    expect(response?.body).not.toBe("");
    await settle(7 * DAY);
    await settle();
    expect(await receipt("paid")).toMatchObject({ payment, response: { body: "", sha256: response?.sha256 } });
    expect(await get("/api/ledger/verify")).toMatchObject({ ok: true });
  });

  test("its backup restores, halted, and the wallet in it pays", async () => {
    const { services, get, post, call, stored, wallet, statuses, settle } = await open(release, "live", "backup");
    const { receipts } = stored[RECEIPTS] as { receipts: Receipt[] };
    const paid = receipts.filter(({ status, intent }) => status === "approved" && !intent.invoice);

    expect(await get("/api/ledger/verify")).toMatchObject({ ok: true });
    expect((await get(RECEIPTS)).receipts).toMatchObject(receipts.map(({ id }) => ({ id })));
    for (const shown of paid) expect(await get(`/api/receipts/${shown.id}`)).toMatchObject(shown);
    expect(await statuses("midSend", "midCheck")).toEqual(["payment_unknown", "payment_unknown"]);
    expect((await get("/api/state")).halt).toBeTruthy();

    await post("/api/resume");
    const url = services.merchant.route(services.sell(70));
    const { id } = (await call("/api/intents", purchase(url, 70), TOKENS.agent)).body;
    for (let round = 0; round < 4; round++) await settle(SECOND);
    await post(`/api/stepup/${id}`, { answer: "approved" });
    await settle();
    expect(services.chain.transfers).toMatchObject([{ from: wallet }]);
  });

  test("the client that it shipped still pays", async () => {
    const { createClient, TripwireApiError } = await import(join(RELEASES_FOLDER, release, "client.js"));
    const { post, fetch, keys, ids } = await open(release, "demo");
    await post("/api/resume");
    const client = createClient({ url: ORIGIN, agentKey: keys.issued, fetch });

    const paid = await client.pay(anIntent({ agentId: undefined, amountUsd: 0.15 }));
    expect(paid).toMatchObject({ status: "approved", payment: { amountUsd: 0.15 } });
    expect(await client.receipt(paid.id)).toEqual(paid);
    expect((await client.receipts({ limit: 1 })).receipts).toEqual([paid]);
    expect(await client.policy()).toMatchObject({ perPaymentCapUsd: 75 });
    await expect(client.receipt(ids.blocked)).rejects.toThrow(TripwireApiError);
  });
});
