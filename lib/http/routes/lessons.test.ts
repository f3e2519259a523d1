import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { aLesson, RUNAWAY_PATTERN, RUNAWAY_TEXT } from "@/e2e/support/lessons";
import { enrol, routeCaller, withPasskey } from "@/e2e/support/routes";
import { testRuntime, type TestRuntimeOptions } from "@/e2e/support/runtime";
import { MINUTE } from "@/lib/core/time";
import { ledgerEvents } from "@/lib/db/schema/ledger";
import { verifyLedger } from "@/lib/reports/verify";
import { deleteLesson, getLessons, patchLesson, postLesson, postLessonTrial } from "./lessons";

const tidal = (fields: Record<string, unknown> = {}) =>
  aLesson({
    id: "tidal",
    tool: "tripwire_pay$",
    field: "purpose",
    pattern: "tidal",
    lesson: "We have that.",
    ...fields,
  });

async function setUp(options: TestRuntimeOptions = {}) {
  const world = await testRuntime(options);
  const call = routeCaller(world.runtime);
  const save = (fields?: Record<string, unknown>) => call(postLesson, { json: tidal(fields) });
  return { ...world, call, save, listed: async () => (await call(getLessons)).body };
}

async function withFile(lessons: object[]) {
  const world = await setUp({ env: { TRIPWIRE_LESSONS: "lessons.json" } });
  const write = (text: string) => writeFileSync(join(world.folder, "lessons.json"), text);
  write(JSON.stringify(lessons));
  return { ...world, write };
}

test.each([
  { severity: "remind", status: "approved", codes: [] },
  { severity: "ask", status: "pending_human", codes: ["lesson_ask"] },
  { severity: "block", status: "blocked", codes: ["lesson_block"] },
])("$severity leaves a matching payment $status", async ({ severity, status, codes }) => {
  const { save, pay } = await setUp();
  await save({ severity });
  const receipt = await pay();
  expect(receipt).toMatchObject({ status, lessons: ["tidal: We have that."] });
  expect(receipt.steps[0]?.codes).toEqual(codes);
  expect(await pay({ purpose: "One web search" })).toMatchObject({ status: "approved", lessons: undefined });
});

test("a payment that the owner approves is paid, and counted once", async () => {
  const { save, pay, answer, listed, call } = await setUp();
  await save({ severity: "ask" });
  expect((await call(postLessonTrial, { json: { purpose: "Tidal maps" } })).body).toMatchObject({
    outcome: "ask",
    fired: [{ matched: "Tidal" }],
  });
  expect((await answer((await pay()).id, "approved")).status).toBe("approved");
  expect((await listed()).lessons).toMatchObject([{ id: "tidal", fired: 1 }]);
});

test("a block saved while a payment waits stops it even when approved", async () => {
  const { save, pay, answer } = await setUp();
  await save({ severity: "ask" });
  const { id } = await pay();
  await save({ id: "stricter" });
  expect(await answer(id, "approved")).toMatchObject({ status: "blocked", code: "lesson_block" });
});

test("another instance obeys each change at once, and the ledger accounts for them", async () => {
  const { save, call, folder, clock, runtime } = await setUp();
  const other = await testRuntime({ folder, clock });
  await save();
  expect((await other.pay()).status).toBe("blocked");
  await call(patchLesson, { id: "tidal", json: { severity: "remind" } });
  expect(await other.pay()).toMatchObject({ status: "approved", lessons: [expect.any(String)] });
  await save({ id: "kept", pattern: "wind" });
  await call(deleteLesson, { id: "tidal" });
  expect((await other.pay()).lessons).toBeUndefined();
  expect((await verifyLedger(runtime)).ok).toBe(true);
});

test("adding, changing or deleting needs the passkey, and adding cannot overwrite", async () => {
  const { save, call, pay } = await setUp();
  expect((await save()).status).toBe(201);
  expect((await save({ severity: "remind" })).status).toBe(409);
  const device = await enrol(call);
  expect((await save({ id: "another", severity: "remind" })).body.passkey).toBeDefined();
  expect((await call(patchLesson, { id: "tidal", json: { severity: "remind" } })).body.passkey).toBeDefined();
  expect((await call(deleteLesson, { id: "tidal" })).body.passkey).toBeDefined();
  expect((await pay()).status).toBe("blocked");
  expect((await withPasskey(call, device, deleteLesson, { id: "tidal" })).status).toBe(204);
  expect((await pay()).status).toBe("approved");
});

test("a lesson that could not work is refused, with its field named", async () => {
  const { save } = await setUp();
  const faults = [
    { pattern: "(" },
    { pattern: RUNAWAY_PATTERN },
    { tool: "^Bash$" },
    { field: "vendor" },
    { id: "a/b" },
    { lesson: "a\0b" },
  ];
  for (const fields of faults) {
    expect(await save(fields)).toMatchObject({ status: 400, body: { issues: [{ path: Object.keys(fields)[0] }] } });
  }
});

test.each(["block", "remind"])("what a redacting %s matched is kept nowhere", async (severity) => {
  const { save, pay, listed, runtime } = await setUp();
  await save({ severity, field: undefined, pattern: "hunter2", redact: true });
  const receipt = await pay({ purpose: "Search with hunter2 as the login" });
  expect(receipt.intent.purpose).toBe("Search with [redacted] as the login");
  expect(JSON.stringify([receipt, await listed(), await runtime.db.read.select().from(ledgerEvents)])).not.toContain(
    "hunter2",
  );
});

test("the owner's file applies, follows edits, and holds while it is broken", async () => {
  const { pay, write, listed } = await withFile([tidal(), aLesson()]);
  expect((await pay()).code).toBe("lesson_block");
  expect((await listed()).lessons).toMatchObject([{ id: "tidal", origin: "file", fired: 1 }]);
  write("[{ oops");
  expect((await pay()).code).toBe("lesson_block");
  expect((await listed()).problems).not.toEqual([]);
  write("[]");
  expect((await pay()).status).toBe("approved");
});

test("a runaway block stalls the queue once, and the owner decides while it rests", async () => {
  const { pay, listed, runtime, settle } = await withFile([tidal({ pattern: RUNAWAY_PATTERN })]);
  const warn = vi.spyOn(runtime.log, "warn");
  for (const purpose of [RUNAWAY_TEXT, RUNAWAY_TEXT, "One web search"]) {
    expect((await pay({ purpose })).steps[0]?.codes).toEqual(["lesson_ask"]);
  }
  expect(warn).toHaveBeenCalledTimes(1);
  expect((await listed()).lessons[0].stalledAt).not.toBeNull();
  await settle(10 * MINUTE);
  expect((await pay({ purpose: "One web search" })).status).toBe("approved");
});

test("a second tab can neither replace nor delete an edit that it has not seen", async () => {
  const { call, save, listed } = await setUp();
  await save();
  const [{ revision }] = (await listed()).lessons;
  const edit = (lesson: string) => call(patchLesson, { id: "tidal", json: { lesson, revision } });
  expect((await edit("From the first tab.")).status).toBe(200);
  expect((await edit("From the second tab.")).body.code).toBe("stale");
  expect((await call(deleteLesson, { id: "tidal", query: `?revision=${revision}` })).body.code).toBe("stale");
  expect((await listed()).lessons).toMatchObject([{ lesson: "From the first tab." }]);
});

test("a trial sees the method that a real payment is given", async () => {
  const { call, save, pay } = await setUp();
  await save({ field: undefined, pattern: "get", severity: "ask" });
  expect((await call(postLessonTrial, { json: { purpose: "Tides" } })).body.outcome).toBe("ask");
  expect((await pay({ purpose: "Tides" })).status).toBe("pending_human");
});
