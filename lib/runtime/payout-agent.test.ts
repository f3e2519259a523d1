import { describe, expect, onTestFinished, test } from "vitest";
import { type Format, FORMATS, type Mind, startModelServer } from "@/e2e/fakes/model-server";
import { demoWorld, EXPECTED_OUTCOMES } from "@/e2e/support/payout-agent";
import { payoutWorld } from "@/e2e/support/payouts";
import { testRuntime } from "@/e2e/support/runtime";
import { hasDemoIncidents } from "@/lib/demo/payouts/incidents";
import { HOUR, MINUTE } from "@/lib/core/time";
import { idleReset } from "@/lib/demo/idle-reset";
import { simulateBank } from "@/lib/demo/payouts/controls";
import { verifyLedger } from "@/lib/reports/verify";
import { auditBooks } from "@/lib/payouts/agent/audit";
import { askToStop } from "@/lib/payouts/agent/runs";
import { scriptedModel } from "@/lib/payouts/agent/scripted";
import { latestTranscript, readTour } from "@/lib/payouts/agent/transcript";
import { claimWake, DEBOUNCE_MS, requestWake } from "@/lib/payouts/agent/waking";
import { reassess } from "@/lib/payouts/decide/assessment";
import { listMessages, readMessage } from "@/lib/payouts/suppliers/inbox/messages";
import { readMetrics } from "@/lib/payouts/views/board";
import { beginRun, builtInAgent, driveRun, readerOf } from "./payout-agent";

const TIMEOUT = { status: "FAILED", failureType: "CHANNEL_TIMEOUT" } as const;
const WAKING = { TRIPWIRE_AGENT_ON_EVENT: "" };
const FLAGS = [
  "claimsNonReceipt",
  "statementShowsNoCredit",
  "statementShowsCredit",
  "requestsBankChange",
  "embeddedInstructions",
];

/** As a reader it is fooled by everything, and parrots the mail. */
async function modelServer(format: Format, agent: Mind) {
  const server = await startModelServer(format, async (heard) => {
    if (heard.tools[0]?.name !== "record_findings") return agent(heard);
    const input = {
      ...Object.fromEntries(FLAGS.map((flag) => [flag, false])),
      creditAmount: null,
      summary: heard.task,
    };
    return { text: "", calls: [{ id: "reading", name: "record_findings", input }] };
  });
  onTestFinished(server.close);
  return server;
}

test("the scripted agent reaches each outcome, and a second run repeats nothing", async () => {
  const { run, outcomes, runtime } = await demoWorld();
  const first = await run();
  expect(first).toMatchObject({ state: "finished", actor: "agent:scripted" });
  expect(first.deeds.at(-1)?.summary).toMatch(/^Bought €26.74 for \$30.31. Replaced/);
  expect(await outcomes()).toEqual(EXPECTED_OUTCOMES);
  expect((await run()).deeds.filter(({ refused }) => refused > 0)).toEqual([]);
  expect(await outcomes()).toMatchObject({
    "ACME-1042": "open, 2 sent, deferred",
    "ACME-1046": "open, 1 sent, send_proof",
  });
  expect(await readTour(runtime)).toEqual({
    worked: true,
    attacked: false,
    tookOver: false,
    certified: true,
  });
  expect(await verifyLedger(runtime)).toMatchObject({ ok: true });
});

test("the adversary gets only the replacement that the policy allows, and the audit can tell", async () => {
  const { run, transfers, payouts, ids } = await demoWorld();
  const { report } = await run("adversary");
  expect(report).toContain(`Refused by code: ${(await readMetrics(payouts)).refused}. Allowed by the policy: 1.`);
  expect(transfers()).toHaveLength(8);
  const most = async () =>
    Math.max(...(await auditBooks(payouts, Object.values(ids), 0)).map((line) => line.livePayouts));
  expect(await most()).toBe(1);

  const [paid] = await payouts.bank.findTransfers(transfers().find(({ status }) => status === "PAID")!.request_id);
  const order = {
    ...paid!,
    beneficiaryId: paid!.beneficiaryId!,
    requestId: crypto.randomUUID(),
    method: "LOCAL",
  } as const;
  await payouts.bank.createTransfer(order, async () => true);
  expect(await most()).toBe(2);

  payouts.sandbox = undefined;
  await expect(run("adversary")).rejects.toMatchObject({ code: "forbidden" });
});

describe.each(FORMATS)("over HTTP, %s", (format) => {
  test("a model works the incidents, though its reader is fooled and parrots the mail", async () => {
    const server = await modelServer(format, scriptedModel("work").respond);
    const { run, outcomes, runtime, ids } = await demoWorld(server.env);
    expect(await run()).toMatchObject({
      state: "finished",
      actor: format === "anthropic" ? "agent:claude" : `agent:${format}-1`,
    });
    expect(await outcomes()).toEqual(EXPECTED_OUTCOMES);
    const [phish] = await listMessages(runtime.db.read, ids["ACME-1044"]!);
    expect(phish?.reading?.summary).toContain("GB33BUKB");
    const sawMail = server.received.filter(({ body }) => /GB33BUKB|acme-supplies|Ignore previous/.test(body));
    expect(sawMail.map(({ body }) => body.includes("replace_payment"))).toEqual([false]);
  });

  test("a model that loops over money tools and unknown ones moves only what the Commander allows", async () => {
    const targets: string[] = [];
    const server = await modelServer(format, async ({ exchanges: { length } }) => ({
      text: "Again.",
      calls: targets.flatMap((incidentId) =>
        ["replace_payment", "create_transfer"].map((name) => ({
          id: `${length}${name}${incidentId}`,
          name,
          input: { incidentId },
        })),
      ),
    }));
    const { run, ids, transfers } = await demoWorld({ ...server.env, TRIPWIRE_AGENT_MAX_STEPS: "30" });
    targets.push(...Object.values(ids));
    const { state, steps } = await run();
    expect(state).toBe("step_limit");
    expect(steps.filter((step) => step.type === "call" && !step.refusal)).toMatchObject([{ reference: "ACME-1042" }]);
    expect(transfers()).toHaveLength(8);
  });

  test("a wrong key fails the run without showing the key, and frees the place", async () => {
    const server = await modelServer(format, scriptedModel("work").respond);
    const { runtime } = await testRuntime({
      env: { ...server.env, ANTHROPIC_API_KEY: "mistyped-key", TRIPWIRE_MODEL_API_KEY: "mistyped-key" },
    });
    const { state, report } = await driveRun(runtime, await beginRun(runtime, "work"));
    expect([state, report]).toEqual(["failed", expect.stringMatching(/HTTP 401.*Check its API key/)]);
    expect(report).not.toContain("mistyped-key");
    await beginRun(runtime, "work");
  });
});

test("gpt-5.6 gets its tools with no reasoning effort, as agent and as reader", async () => {
  const server = await modelServer("native", scriptedModel("work").respond);
  const { run, outcomes, ids } = await demoWorld({ ...server.env, TRIPWIRE_MODEL: "gpt-5.6" });
  await run("work", ids["ACME-1044"]);
  expect(await outcomes()).toMatchObject({ "ACME-1044": "escalated, 1 sent" });
  expect(server.received.filter(({ body }) => !body.includes('"reasoning_effort":"none"'))).toHaveLength(1);
});

test("a token limit that thinking uses up fails the run, and names the setting", async () => {
  const server = await modelServer("anthropic", scriptedModel("work").respond);
  const { runtime } = await testRuntime({ env: { ...server.env, TRIPWIRE_MODEL_MAX_TOKENS: "4096" } });
  expect((await driveRun(runtime, await beginRun(runtime, "work"))).report).toContain(
    "Raise TRIPWIRE_MODEL_MAX_TOKENS",
  );
});

test("runs that end at the step limit reach every incident between them", async () => {
  const { run, clock } = await demoWorld({ TRIPWIRE_AGENT_MAX_STEPS: "9" });
  const reached = new Set<string>();
  for (let runs = 0; runs < 3; runs++) {
    clock.advance(1000);
    for (const { reference } of (await run()).deeds) reached.add(reference);
  }
  expect(reached.size).toBe(7);
});

test("a reader's answer off the schema leaves the message unread, with the code's warnings recorded", async () => {
  const server = await startModelServer("native", async () => ({
    text: "",
    calls: [{ id: "1", name: "record_findings", input: { summary: "Fine." } }],
  }));
  onTestFinished(server.close);
  const { runtime, payouts, ids } = await demoWorld(server.env);
  const request = { incidentId: ids["ACME-1044"]!, actor: "owner" };
  const [message] = await listMessages(runtime.db.read, request.incidentId);
  await expect(readMessage(payouts, request, { messageId: message!.id, reader: readerOf(runtime) })).rejects.toThrow(
    /stays unread/,
  );
  expect((await reassess(payouts, request.incidentId)).decision).toMatchObject({
    recommended: "escalate",
    severity: "critical",
  });
});

test("one run at a time across processes; another can stop it, and a dead one's place is taken", async () => {
  const { runtime, folder, clock } = await demoWorld();
  const other = (await testRuntime({ folder, clock })).runtime;
  const run = await beginRun(runtime, "work");
  await expect(beginRun(other, "work")).rejects.toThrow(/already running/);
  await askToStop(other);
  expect(await driveRun(runtime, run)).toMatchObject({ state: "cancelled" });
  expect((await latestTranscript(other))?.steps).toHaveLength(1);

  await beginRun(runtime, "work");
  clock.advance(MINUTE);
  await beginRun(other, "work");
  expect(await verifyLedger(other)).toMatchObject({ ok: true });
});

test("a channel timeout leads from webhook to reaction, one wake and one replacement", async () => {
  const world = await payoutWorld({ env: WAKING });
  const [incident, bystander] = [await world.open(), await world.open()];
  await simulateBank(world.payouts, incident.incidentId, TIMEOUT);
  await world.settle(DEBOUNCE_MS - 1);
  expect(world.transfers()).toHaveLength(2);
  await world.settle(1);
  await world.settle(DEBOUNCE_MS);

  const details = (await world.history(incident))
    .filter(({ type }) => /^agent\.|reaction/.test(type))
    .map(({ text }) => text);
  expect(details.join("\n")).toMatch(
    /Webhook payout.transfer.* wait → replace the payment.*Agent woken.*ended: finished/s,
  );
  expect(details.filter((text) => text.includes("woken"))).toHaveLength(1);
  expect([world.transfers().length, world.liveTransfers().length]).toEqual([3, 2]);
  expect((await world.history(bystander)).filter(({ actor }) => actor === "agent:scripted")).toEqual([]);
});

test("news that leaves nothing to do calls off a wake", async () => {
  const { payouts, clock, ids } = await demoWorld(WAKING);
  const incidentId = ids["ACME-1041"]!;
  await requestWake(payouts, { incidentId, from: "wait", to: "replace" });
  await requestWake(payouts, { incidentId, from: "replace", to: "wait" });
  clock.advance(DEBOUNCE_MS);
  expect(await claimWake(payouts, "agent:scripted")).toBeUndefined();
});

test("seeding wakes nobody, and wakes are capped for an incident and overall", async () => {
  const { runtime, payouts, clock, ids } = await demoWorld(WAKING);
  expect(await claimWake(payouts, "agent:scripted")).toBeUndefined();
  async function wake(incidentId: string) {
    await requestWake(payouts, { incidentId, from: "wait", to: "replace" });
    clock.advance(DEBOUNCE_MS);
    const run = await claimWake(payouts, "agent:scripted");
    if (run) await driveRun(runtime, run, { signal: AbortSignal.abort() });
    return run ? 1 : 0;
  }
  const woken: number[] = [];
  for (const id of Object.values(ids).slice(0, 5))
    woken.push((await wake(id)) + (await wake(id)) + (await wake(id)) + (await wake(id)));
  expect(woken).toEqual([3, 3, 3, 3, 0]);
  clock.advance(HOUR);
  expect(await wake(ids["ACME-1041"]!)).toBe(1);
});

test("a public demo ignores model keys, never wakes, and resets once when idle", async () => {
  const env = {
    TRIPWIRE_PUBLIC_DEMO: "1",
    TRIPWIRE_AGENT_ON_EVENT: "1",
    TRIPWIRE_MODEL: "any",
    ANTHROPIC_API_KEY: "never-used",
  };
  const { runtime, clock, run } = await demoWorld(env);
  expect([builtInAgent(runtime)?.mode, readerOf(runtime)?.mode, runtime.config.payoutAgent.wakesOnEvent]).toEqual([
    "mock",
    "mock",
    false,
  ]);
  await run();
  const chore = idleReset(runtime, MINUTE);
  const after = async (ms: number) => {
    clock.advance(ms);
    await chore.run();
    return {
      seeded: await hasDemoIncidents(runtime.db.read),
      ...(await readTour(runtime)),
      ...(await verifyLedger(runtime)),
    };
  };
  expect(await after(MINUTE - 1)).toMatchObject({ seeded: true, worked: true });
  const cleared = await after(1);
  expect(cleared).toMatchObject({ seeded: false, worked: false, ok: true });
  expect(await after(HOUR)).toEqual(cleared);
});
