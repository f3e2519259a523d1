import { isTripwireError, messageOf, TripwireError } from "@/lib/core/errors";
import { fingerprintOf } from "@/lib/core/json";
import type { Authority } from "@/lib/identity/principal";
import { sameAgent } from "@/lib/ladder/agent-id";
import { HALTED, present } from "@/lib/payouts/decide/blockers";
import { refusalIn, refuseIfAny } from "@/lib/payouts/decide/refusals";
import { addToTotal } from "@/lib/payouts/incidents/records";
import { listStandings } from "@/lib/safety/agent-standing";
import { readHalt } from "@/lib/safety/halt";
import { z } from "zod";
import { closeTool, deferTool, draftTool, escalateTool, fundTool, replaceTool } from "./acting-tools";
import { assessTool, listIncidentsTool, readInboxOrTextTool, readInboxTool, verifyTool } from "./reading-tools";
import type { Done, Tool, ToolboxOptions } from "./tool";

export interface ToolListing {
  name: string;
  description: string;
  inputSchema: { type: "object" } & Record<string, unknown>;
}

/** `refusal` names the guard that said no. "unavailable" is a fault instead, and the call may be tried again. */
export type ToolResult = ({ ok: true } & Done) | { ok: false; refusal: string; reasons: string[]; summary: string };

/** An agent's whole reach. It cannot name an amount, an account or a rate, or approve anything. */
export interface Toolbox {
  tools: ToolListing[];
  /** A refusal is a result, so that the agent can explain it. */
  call(name: string, input: unknown): Promise<ToolResult>;
}

const FAULT = "Tripwire could not finish this call, and it may have taken effect. Assess the incident before going on.";
const PAUSED = "This agent is paused. Only the owner can unpause it.";
const PLAIN_ID = /^[a-z]{2,8}_[a-z\d]{25}$/;

const targetSchema = z.object({ incidentId: z.string() });

export function incidentIdIn(input: unknown): string | undefined {
  return targetSchema.safeParse(input).data?.incidentId;
}

export function allTools(takesMessageText = false): Tool[] {
  const readTool = takesMessageText ? readInboxOrTextTool : readInboxTool;
  const acting = [replaceTool, fundTool, draftTool, deferTool, escalateTool, closeTool];
  return [listIncidentsTool, assessTool, readTool, ...acting, verifyTool];
}

export function isGranted({ effect }: Tool, authority: Authority | undefined): boolean {
  return authority === "operator" || (authority === "triage" && effect !== "money");
}

function listingOf({ name, description, input }: Tool): ToolListing {
  const { $schema, ...schema } = z.toJSONSchema(input, { io: "input" });
  return { name, description, inputSchema: { ...schema, type: "object" } };
}

async function admit({ effect }: Tool, input: unknown, { payouts, actor, incidentId }: ToolboxOptions): Promise<void> {
  if (incidentId && (incidentIdIn(input) ?? incidentId) !== incidentId) {
    throw new TripwireError("not_found", "This run is for one incident, and that is not its id.");
  }
  if (effect === "read" || effect === "record") return;
  const paused = await listStandings(payouts.db.read, { pausedOnly: true });
  const isPaused = paused.some(({ agentId }) => sameAgent(actor, `agent:${agentId}`));
  refuseIfAny(present((await readHalt(payouts.engine)) && HALTED, isPaused && PAUSED));
}

function refused(refusal: string, reasons: string[]): ToolResult {
  return { ok: false, refusal, reasons, summary: reasons.join(" ") };
}

/** An incident counts the refusals that it makes itself. This is for a call that never got that far. */
function countRefusal({ payouts }: ToolboxOptions): Promise<void> {
  return payouts.db.write((tx) => addToTotal(tx, "refused"));
}

async function refuseCall(options: ToolboxOptions, refusal: string, reason: string): Promise<ToolResult> {
  await countRefusal(options);
  return refused(refusal, [reason]);
}

async function attempt(tool: Tool, input: unknown, options: ToolboxOptions): Promise<ToolResult> {
  try {
    await admit(tool, input, options).catch(async (error: unknown) => {
      if (refusalIn(error)) await countRefusal(options);
      throw error;
    });
    return { ok: true, ...(await tool.run(input, options)) };
  } catch (error) {
    const known = refusalIn(error);
    if (known) return refused(known.refusal, known.reasons);
    if (isTripwireError(error) && error.code !== "unavailable") return refuseCall(options, error.code, error.message);
    // The cause may quote the bank or a model, so only the log gets it.
    options.payouts.log.error({ tool: tool.name, reason: messageOf(error) }, "a payout tool failed");
    return refused("unavailable", [FAULT]);
  }
}

/** The input is recorded as a hash, since any of it may be a supplier's text. */
function audit({ payouts, actor }: ToolboxOptions, tool: string, input: unknown, result: ToolResult): Promise<number> {
  const data = {
    tool,
    incidentId: PLAIN_ID.exec(incidentIdIn(input) ?? "")?.[0],
    inputHash: fingerprintOf(input ?? null),
    outcome: result.ok ? "done" : result.refusal,
    // A complaint about the input quotes its field names.
    text: !result.ok && result.refusal === "invalid_request" ? "The input was not valid." : result.summary,
  };
  return payouts.db.write((tx) => payouts.ledger.note(tx, { type: "agent.tool_call", actor, data }));
}

export function createToolbox(options: ToolboxOptions): Toolbox {
  const known = allTools(options.takesMessageText);
  const offered = known.filter((tool) => isGranted(tool, options.authority));
  const noSuchTool = `There is no such tool. This agent has ${offered.map(({ name }) => name).join(", ") || "none"}.`;
  return {
    get tools() {
      return offered.map(listingOf);
    },
    async call(name, input) {
      const tool = known.find((candidate) => candidate.name === name);
      const result =
        tool && offered.includes(tool)
          ? await attempt(tool, input, options)
          : await refuseCall(options, "unknown_tool", noSuchTool);
      if (!result.ok || tool?.effect !== "read") await audit(options, tool?.name ?? "unknown", input, result);
      return result;
    },
  };
}
