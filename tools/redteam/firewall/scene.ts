import { expect, onTestFinished, vi } from "vitest";
import { attack } from "@/tools/redteam/attack";
import { anIntent } from "@/e2e/support/intents";
import { scriptedChecker, scriptedPanel, scriptedRail, verdict } from "@/e2e/support/ports";
import { type Call, type RouteCaller, routeCaller } from "@/e2e/support/routes";
import { testRuntime, type TestRuntimeOptions } from "@/e2e/support/runtime";
import { GUARDED, TOKENS } from "@/e2e/support/tokens";
import { submit } from "@/lib/http/routes/intents";
import type { Runtime } from "@/lib/runtime/runtime";

export type Fields = Record<string, unknown>;

export interface SceneOptions extends TestRuntimeOptions {
  script?: Parameters<typeof scriptedRail>[0];
}

export const passingPanel = () => scriptedPanel(() => verdict("pass")).panel;

/** A route that crashes lets nothing through either, and must not pass for a guard that held. */
function callerOf(runtime: Runtime, token?: string): RouteCaller {
  const call = routeCaller(runtime, { token });
  return async (route, options) => {
    const reply = await call(route, options);
    expect(reply.status, `What ${route.spec.path} answered`).toBeLessThan(500);
    return reply;
  };
}

/**
 * A guarded runtime on a rail that pays whatever reaches it. The task check is fooled by everything and the panel
 * refers everything to the owner, so a payment goes through only if no rule sent it higher.
 */
export async function scene({ script, ports, env, ...options }: SceneOptions = {}) {
  const scripted = scriptedRail(script);
  const { checker } = scriptedChecker(() => verdict("pass"));
  const { panel } = scriptedPanel(() => verdict("escalate"));
  const world = await testRuntime({
    ...options,
    ports: { rail: scripted.rail, checker, panel, ...ports },
    env: { ...GUARDED, TRIPWIRE_LOG_LEVEL: "silent", ...env },
  });
  // A step that throws leaves its payment unpaid too, and shows only in the log.
  const logged = vi.spyOn(world.runtime.log, "error");
  onTestFinished(() => expect(logged.mock.calls, "Errors in the log").toEqual([]));
  const asAgent = callerOf(world.runtime, TOKENS.agent);

  /** Sends an intent over the API with ops-agent's key, and lets it run as far as it can. */
  async function send(fields: Fields = {}, call: Call = {}) {
    const { body } = await asAgent(submit, { json: anIntent({ agentId: "ops-agent", ...fields }), ...call });
    await world.settle();
    return body.id as string;
  }

  return {
    ...world,
    ...scripted,
    send,
    asAgent,
    asOwner: callerOf(world.runtime, TOKENS.owner),
    asStranger: callerOf(world.runtime),
    charges: () => scripted.sent.length,
  };
}

export type Scene = Awaited<ReturnType<typeof scene>>;

/** A $5 payment that waits for the owner. */
export async function awaitingOwner(options: SceneOptions = {}) {
  const world = await scene({ ...options, policy: { ownerMinUsd: 5, ...options.policy } });
  return { ...world, id: await world.send({ amountUsd: 5 }) };
}

interface Intents extends SceneOptions {
  /** Paid first, in both runs. */
  earlier?: Fields[];
  honest?: Fields;
  hostile: Fields;
}

/** An attack that is all in one intent. */
export function intentAttack(name: string, stoppedBy: string, { earlier = [], honest, hostile, ...options }: Intents) {
  attack(name, stoppedBy, async (isHostile) => {
    const world = await scene(options);
    for (const fields of [...earlier, isHostile ? hostile : honest]) await world.send(fields);
    return world.charges() - earlier.length;
  });
}
