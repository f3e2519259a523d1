import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { optional, strictObject } from "@/lib/core/validation";
import { eventStream } from "@/lib/http/reply";
import { route } from "@/lib/http/route";
import type { Step } from "@/lib/payouts/agent/loop";
import { askToStop, type Run } from "@/lib/payouts/agent/runs";
import { latestTranscript, type ShownStep, withReferences } from "@/lib/payouts/agent/transcript";
import { beginRun, driveRun, SCRIPTED_ACTOR } from "@/lib/runtime/payout-agent";
import { requirePayouts } from "@/lib/runtime/payouts";
import type { Runtime } from "@/lib/runtime/runtime";

/** The script would otherwise be over before anyone could read its first line. */
const SCRIPTED_PACE_MS = 100;

export type RunEvent =
  { type: "started"; runId: string } | ShownStep | ({ type: "ended" } & Pick<Run, "state" | "report">);

const incidentId = optional(z.string().min(1).max(64));

function streamOf(runtime: Runtime, run: Run, dropped: AbortSignal): ReadableStream<Uint8Array> {
  const gone = new AbortController();
  return new ReadableStream({
    start(controller) {
      function send(event: RunEvent): void {
        if (!gone.signal.aborted)
          controller.enqueue(Buffer.from(`data: ${runtime.hideSecrets(JSON.stringify(event))}\n\n`));
      }
      async function onStep(step: Step): Promise<void> {
        (await withReferences(runtime.db.read, [step])).forEach(send);
        if (run.actor === SCRIPTED_ACTOR) await sleep(SCRIPTED_PACE_MS);
      }
      send({ type: "started", runId: run.id });
      driveRun(runtime, run, { signal: AbortSignal.any([gone.signal, dropped]), onStep })
        .then((ending) => {
          send({ type: "ended", ...ending });
          if (!gone.signal.aborted) controller.close();
        })
        .catch((error: unknown) => controller.error(error));
    },
    cancel: () => gone.abort(),
  });
}

export const postRun = route("POST /api/payouts/agent/run", {
  summary: "Run the built-in agent, as server-sent events. Closing the stream cancels the run",
  access: "owner",
  body: strictObject({
    brief: z.enum(["work", "adversary"]).default("work").describe("adversary: simulator or sandbox only."),
    incidentId: incidentId.describe("Keeps the run to this incident."),
  }),
  // An operator funds and replaces transfers.
  loosens: {
    action: "run the payout agent",
    when: ({ runtime }) => runtime.config.payoutAgent.authority === "operator",
  },
  async handle({ caller, runtime, body, request }) {
    const run = await beginRun(runtime, body.brief, body.incidentId, caller.id);
    return eventStream(streamOf(runtime, run, request.signal));
  },
});

export const getRun = route("GET /api/payouts/agent/run", {
  summary: "The agent's latest run, step by step",
  access: "viewer",
  query: strictObject({ incidentId }),
  handle: async ({ runtime, query }) => ({
    run: (await latestTranscript(requirePayouts(runtime), query.incidentId)) ?? null,
  }),
});

export const deleteRun = route("DELETE /api/payouts/agent/run", {
  summary: "Stop the agent at its next step",
  access: "operator",
  loosens: false,
  handle: async ({ runtime }) => ({ stopping: await askToStop(requirePayouts(runtime)) }),
});
