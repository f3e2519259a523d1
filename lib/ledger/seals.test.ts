import { describe, expect, test } from "vitest";
import { testRuntime } from "@/e2e/support/runtime";
import { tamperWith } from "@/e2e/support/store";
import { declineProposal, endorse } from "@/lib/approvals/proposals";
import { changeAuthority, createAgentKey, revokeAgentKey, rotateAgentKey } from "@/lib/identity/agent-keys";
import { addPerson, removePerson } from "@/lib/identity/team";
import { addLesson, parsePaymentLesson, replaceLesson } from "@/lib/lessons/book/saved";
import { conductRun, startRun } from "@/lib/payouts/agent/runs";
import { issueMandate, revokeMandate } from "@/lib/policy/mandates";
import { verifyLedger } from "@/lib/reports/verify";
import type { Runtime } from "@/lib/runtime/runtime";
import { latestEvents } from "./ledger";

/** Makes a row, and returns what changes it. */
type Prepare = (runtime: Runtime) => Promise<() => Promise<unknown>>;

const KEY_EDIT = "update agent_keys set agent_id = 'another-agent'";
const aKey = (runtime: Runtime) => createAgentKey(runtime, { agentId: "ops-agent", authority: null }, "owner");

const CHANGES: [change: string, edit: string, prepare: Prepare][] = [
  [
    "revoking a mandate",
    "update mandates set max_micros = 9000000",
    async (runtime) => {
      const terms = { agentId: "ops-agent", task: "Buy tide tables", maxMicros: 1, payees: null, expiresAt: 9e12 };
      const { id } = await issueMandate(runtime, terms);
      return () => revokeMandate(runtime, id);
    },
  ],
  [
    "revoking a key",
    KEY_EDIT,
    async (runtime) => {
      const { id } = await aKey(runtime);
      return () => revokeAgentKey(runtime, id, "owner");
    },
  ],
  [
    "rotating a key",
    KEY_EDIT,
    async (runtime) => {
      const { id } = await aKey(runtime);
      return () => rotateAgentKey(runtime, id, "owner");
    },
  ],
  [
    "changing a key's authority",
    KEY_EDIT,
    async (runtime) => {
      const { id } = await aKey(runtime);
      return () => changeAuthority(runtime, id, { from: null, to: "triage" }, "owner");
    },
  ],
  [
    "removing a person",
    "update people set role = 'owner'",
    async (runtime) => {
      const { id } = await addPerson(runtime, { name: "First viewer", role: "viewer", limitMicros: null }, "owner");
      return () => runtime.db.write((tx) => removePerson(runtime, tx, id, "owner"));
    },
  ],
  [
    "declining a proposal",
    "update proposals set summary = 'Something harmless'",
    async (runtime) => {
      const by = { actor: "owner", how: "sign-in" };
      const quorum = { count: 2, micros: 0 };
      const motion = { request: {}, fingerprint: "f", summary: "Lower the quorum", quorum, askedAs: "owner" } as const;
      const { id } = await runtime.db.write((tx) => endorse(runtime, tx, motion, by));
      return () => declineProposal(runtime, id, by);
    },
  ],
  [
    "changing a lesson",
    "update lessons set pattern = 'nothing'",
    async (runtime) => {
      const lesson = parsePaymentLesson({ id: "no-cards", pattern: "gift card", severity: "block", lesson: "No." });
      const saved = await addLesson(runtime, lesson, "owner");
      return () => replaceLesson(runtime, saved, { ...lesson, lesson: "Never." }, "owner");
    },
  ],
  [
    "ending an agent's run",
    "update agent_runs set actor = 'agent:another'",
    async (runtime) => {
      const run = await startRun(runtime, { brief: "work", startedBy: "owner", incidentId: null, actor: "agent:one" });
      return () => conductRun(runtime, run, () => Promise.reject(new Error("No model")), []);
    },
  ],
];

describe.each(CHANGES)("%s", (_change, edit, prepare) => {
  test.each([
    ["is sealed", false],
    ["leaves an earlier edit in the database showing, and names the row", true],
  ])("%s", async (_outcome, isEdited) => {
    const { runtime } = await testRuntime({ env: { TRIPWIRE_OWNER_TOKEN: "o".repeat(24) } });
    const change = await prepare(runtime);
    const before = await verifyLedger(runtime);
    if (isEdited) await tamperWith(runtime.db, edit);
    await change();
    const after = await verifyLedger(runtime);
    expect([before.ok, after.events > before.events, after.ok]).toEqual([true, true, !isEdited]);
    const events = await latestEvents(runtime.db.read, undefined, after.events - before.events);
    const unsealed = events.flatMap(({ data }) => JSON.parse(data).editedRow ?? []);
    const table = edit.split(" ")[1];
    expect(unsealed).toEqual(isEdited ? [expect.stringMatching(`^${table}:.`)] : []);
  });
});
