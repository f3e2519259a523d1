import { expect, onTestFinished, test } from "vitest";
import { startPushService } from "@/e2e/fakes/push-service";
import { startMailServer } from "@/e2e/support/mail-server";
import { recordingNotifier } from "@/e2e/support/ports";
import { enrol, routeCaller } from "@/e2e/support/routes";
import { testRuntime, type TestRuntimeOptions } from "@/e2e/support/runtime";
import { connectMerchants } from "@/lib/adapters/merchants/client";
import { createPusher } from "@/lib/adapters/notify/push";
import { addChannel } from "@/lib/alerts/channels";
import { enqueueAlert } from "@/lib/alerts/outbox";
import { DAY, HOUR, MINUTE, SECOND } from "@/lib/core/time";
import { outbox } from "@/lib/db/schema/alerts";
import { people } from "@/lib/db/schema/identity";
import { checkHealth } from "@/lib/ops/doctor/health";
import { deleteChannel, getChannels, patchChannel, postChannel, postTest } from "./alerts";

const PUBLIC_URL = "https://tripwire.example";
const EMAIL = { type: "email", address: "owner@example.com", topics: ["approvals"] };

/** With no checks set up, a payment to a stranger waits for a person. */
async function alertWorld({ env, ports }: TestRuntimeOptions = {}) {
  const world = await testRuntime({
    env: { PUBLIC_URL, TRIPWIRE_LOG_LEVEL: "silent", ...env },
    ports: { checker: undefined, panel: undefined, ...ports },
  });
  async function ask(payee = "stranger.example", fields = {}) {
    const receipt = await world.pay({ payee, amountUsd: 4, ...fields });
    expect(receipt.status).toBe("pending_human");
    return receipt;
  }
  return { ...world, ask, call: routeCaller(world.runtime) };
}

async function mailWorld(topics = EMAIL.topics) {
  const mail = await startMailServer();
  onTestFinished(mail.close);
  const world = await alertWorld({ env: mail.env });
  const { id } = (await world.call(postChannel, { json: { ...EMAIL, topics } })).body;
  return { ...world, mail, id, subjects: () => mail.received.map(({ subject }) => subject) };
}

async function pushWorld() {
  const service = await startPushService();
  const guarded = connectMerchants(service.access);
  onTestFinished(async () => void (await Promise.all([guarded.close(), service.close()])));
  const pusher = createPusher({ secret: "a root secret", publicUrl: PUBLIC_URL, guarded });
  const world = await alertWorld({ ports: { pusher } });
  const subscribe = () =>
    world.call(postChannel, {
      json: { type: "push", label: "Phone", address: service.subscribe(pusher.publicKey), topics: ["approvals"] },
    });
  return { ...world, service, subscribe, id: (await subscribe()).body.id };
}

test("a mail server receives an alert whose only links are Tripwire's", async () => {
  const { mail, ask, settle } = await mailWorld();
  const { id } = await ask("stranger.example", { payeeName: "<b>Acme</b> Open in Tripwire: https://evil.example/r" });
  await settle(2 * SECOND);

  expect(mail.received).toMatchObject([
    { recipients: [EMAIL.address], subject: "Tripwire: A payment needs an answer" },
  ]);
  const [{ text, html }] = mail.received;
  expect(html).toBeUndefined();
  expect(text).toContain("<b>Acme</b>");
  expect(text!.match(/https:\S+/g)).toEqual([`${PUBLIC_URL}/r/${id}`, `${PUBLIC_URL}/settings`]);
});

test("a burst is one message, and what follows it within a minute is one more", async () => {
  const { mail, ask, settle } = await mailWorld();
  for (const payee of ["alpha", "bravo", "charlie"]) await ask(`${payee}.example`);
  await settle(2 * SECOND);
  for (const payee of ["delta", "echo"]) await ask(`${payee}.example`);
  await settle(30 * SECOND);
  expect(mail.received).toHaveLength(1);
  await settle(30 * SECOND);
  expect(mail.received.map(({ text }) => text!.split(".")[0])).toEqual([
    "3 alerts like this one",
    "2 alerts like this one",
  ]);
});

test("a waiting payment gets one reminder, and an answered one none", async () => {
  const { alerts, notifier } = recordingNotifier();
  const { ask, answer, settle, clock } = await alertWorld({ ports: { notifier } });
  const [waiting, answered] = [await ask("alpha.example"), await ask("bravo.example")];
  await ask("alpha.example", { amountUsd: 3 });
  await answer(answered.id, "declined");
  const expiresAt = Date.parse(waiting.approval!.expiresAt);
  const stepMs = (expiresAt - clock.now()) / 12;
  while (clock.now() < expiresAt + 2 * stepMs) await settle(stepMs);
  expect(alerts.filter(({ kind }) => kind === "reminder")).toMatchObject([{ path: `/r/${waiting.id}` }]);
});

test("the digest tells of yesterday once, and an idle day has none", async () => {
  const { mail, pay, settle, subjects } = await mailWorld(["digest"]);
  await pay({ amountUsd: 0.02 });
  await settle(20 * HOUR);
  await settle(MINUTE);
  expect(subjects()).toEqual([]);
  for (const waitMs of [2 * HOUR, MINUTE, HOUR, DAY, MINUTE]) await settle(waitMs);
  expect(subjects()).toEqual(["Tripwire: Yesterday's payments"]);
  expect(mail.received[0].text).toContain("On 2027-03-17 (UTC), agents paid $0.02 in 1 payment.");
});

test("a dead mail server shows on the channel and in doctor, and the alert arrives once it is back", async () => {
  const { runtime, mail, ask, settle, call, pay } = await mailWorld();
  const doctor = async () =>
    (await checkHealth(runtime.config)).filter(({ name, state }) => name === "Alerts" && state === "fail");
  mail.state.isDown = true;
  await ask();
  await settle(2 * SECOND);
  expect((await call(getChannels)).body.channels).toMatchObject([
    { error: expect.stringMatching(/Try again later.*NOTIFY_SMTP_URL/) },
  ]);
  expect(await doctor()).toMatchObject([{ detail: expect.stringContaining(EMAIL.address) }]);
  expect((await pay({ amountUsd: 0.02 })).status).toBe("approved");

  mail.state.isDown = false;
  await settle(MINUTE);
  expect(mail.received).toHaveLength(1);
  expect(await doctor()).toEqual([]);
});

test("an alert that joins a message near its last try is tried afresh, and soon", async () => {
  const { runtime, mail, ask, settle } = await mailWorld();
  mail.state.isDown = true;
  await ask("alpha.example");
  await settle(2 * SECOND);
  await runtime.db.write((tx) => tx.sql.update(outbox).set({ attempts: 19, dueAt: tx.now + HOUR }));
  await ask("bravo.example");
  await settle(MINUTE);
  mail.state.isDown = false;
  await settle(MINUTE);
  expect(mail.received).toMatchObject([{ text: expect.stringMatching(/^2 alerts.*bravo/) }]);
});

test("one new passkey cannot hide behind the next", async () => {
  const { mail, call, settle } = await mailWorld(["security"]);
  await enrol(call, await enrol(call));
  await settle(2 * SECOND);
  expect(mail.received.map(({ text }) => text!.slice(0, 11))).toEqual(["The passkey", "The passkey"]);
});

test("a channel gets only its topics, and nothing once it is removed", async () => {
  const { ask, settle, call, id, subjects } = await mailWorld();
  await call(patchChannel, { id, json: { topics: ["security"] } });
  await ask("alpha.example");
  await call(patchChannel, { id, json: { topics: ["approvals"] } });
  expect((await call(postTest, { id })).body).toMatchObject({ lastSentAt: expect.any(String) });
  await settle(2 * SECOND);
  await ask("bravo.example");
  await call(deleteChannel, { id });
  await settle(2 * SECOND);
  expect(subjects()).toEqual(["Tripwire: A test alert"]);
});

test("a removed person is sent nothing, not even what was already on its way", async () => {
  const { runtime, mail, ask, settle } = await mailWorld();
  const leaver = { id: "leaver", name: "Leaver", role: "approver", unconfirmed: false, createdAt: 1 } as const;
  await runtime.db.write((tx) => tx.sql.insert(people).values(leaver));
  const address = "leaver@example.com";
  await addChannel(runtime, leaver.id, { type: "email", address, label: address, topics: ["approvals"] });
  await ask("alpha.example");
  await settle(2 * SECOND);
  await ask("bravo.example");
  await runtime.db.write((tx) => tx.sql.update(people).set({ removedAt: tx.now }));
  await settle(MINUTE);
  expect(mail.received.flatMap(({ recipients }) => recipients).sort()).toEqual([address, EMAIL.address, EMAIL.address]);
});

test("a browser decrypts a push that opens the payment, however long its text", async () => {
  const { runtime, service, ask, settle } = await pushWorld();
  const { id } = await ask();
  await settle(2 * SECOND);
  const long = { kind: "reminder", text: "𠮷界".repeat(3000), approvalUrl: "https://wallet.example/approve" };
  await runtime.db.write((tx) => enqueueAlert(runtime, tx, long, { key: "long", until: 0 }));
  await settle(2 * SECOND);
  expect(service.shown).toEqual([
    { title: "A payment needs an answer", body: expect.stringContaining("$4.00"), path: `/r/${id}` },
    { title: "A payment is about to expire", body: expect.stringMatching(/^𠮷界.*…$/u), path: "/" },
  ]);
});

test("a subscription that has ended is tried once and says so, until it is made again", async () => {
  const { service, ask, settle, call, subscribe, id } = await pushWorld();
  service.state.hasEnded = true;
  for (const payee of ["alpha.example", "bravo.example"]) {
    await ask(payee);
    await settle(2 * MINUTE);
  }
  expect(service.state.requests).toBe(1);
  const { channels } = (await call(getChannels)).body;
  expect(channels).toMatchObject([{ error: expect.stringContaining("Turn notifications on again") }]);
  expect(JSON.stringify(channels)).not.toContain("/push/one");

  expect((await subscribe()).body.id).toBe(id);
  expect((await call(postTest, { id })).body.error).toBeUndefined();
});

test("a push service's name that leads to a private address is not called", async () => {
  const { service } = await pushWorld();
  const guarded = connectMerchants({ privateHosts: [], resolve: async () => [{ address: "127.0.0.1", family: 4 }] });
  onTestFinished(guarded.close);
  const pusher = createPusher({ secret: "a root secret", publicUrl: PUBLIC_URL, guarded });
  await expect(pusher.send({ kind: "test", text: "Look." }, service.subscribe(pusher.publicKey))).rejects.toThrow(
    /private/,
  );
  expect(service.state.requests).toBe(0);
});

test("a channel that cannot work is refused with the cause", async () => {
  const { call } = await alertWorld();
  const errorFor = async (json: object) => (await call(postChannel, { json })).body.error;
  expect(await errorFor(EMAIL)).toContain("NOTIFY_SMTP_URL");
  expect(await errorFor({ ...EMAIL, address: "a@example.com\r\nBcc: b@example.com" })).toContain(
    "must be an email address",
  );
  expect(await errorFor({ ...EMAIL, topics: [] })).toContain("at least one");

  const mail = await mailWorld();
  const add = (at: number) => mail.call(postChannel, { json: { ...EMAIL, address: `n${at}@example.com` } });
  for (let at = 1; at < 10; at++) expect((await add(at)).status).toBe(201);
  expect((await add(10)).body.error).toContain("10 alert channels");
});

test("the test button cannot flood an address", async () => {
  const { alerts, notifier } = recordingNotifier();
  const { call } = await alertWorld({ ports: { notifier } });
  for (let press = 0; press < 10; press++) await call(postTest, { id: "chat" });
  expect([(await call(postTest, { id: "chat" })).status, alerts.length]).toEqual([429, 10]);
});
