import { incidentIdIn, type Toolbox, type ToolResult } from "./toolbox/toolbox";
import type { AgentModel, Exchange, ToolCall } from "./model";

const DEFAULT_MAX_STEPS = 100;
const MAX_SAID = 4000;
const MAX_NAME = 64;

export interface CallStep {
  type: "call";
  tool: string;
  incidentId?: string;
  summary: string;
  /** The guard that said no, if one did. */
  refusal?: string;
}

export type Step = { type: "said"; text: string } | CallStep;

export interface AgentOptions {
  model: AgentModel;
  toolbox: Toolbox;
  system: string;
  task: string;
  /** Tool calls, refused ones included. */
  maxSteps?: number;
  /** Stops the run before its next step. A call under way is finished first. */
  signal?: AbortSignal;
  onStep?(step: Step): void | Promise<void>;
}

export interface AgentOutcome {
  ended: "finished" | "step_limit" | "cancelled";
  /** The model's closing words. */
  report: string;
  calls: CallStep[];
}

function stepOf({ name, input }: ToolCall, result: ToolResult): CallStep {
  const [tool, incidentId] = [name.slice(0, MAX_NAME), incidentIdIn(input)?.slice(0, MAX_NAME)];
  return { type: "call", tool, incidentId, summary: result.summary, ...(!result.ok && { refusal: result.refusal }) };
}

/** Passes a model's calls to the toolbox and the results back. It holds no key, no database and no bank. */
export async function runAgent(options: AgentOptions): Promise<AgentOutcome> {
  const { model, toolbox, system, task, maxSteps = DEFAULT_MAX_STEPS, signal, onStep } = options;
  const { tools } = toolbox;
  const exchanges: Exchange[] = [];
  const calls: CallStep[] = [];

  while (!signal?.aborted) {
    const reply = await model.respond({ system, task, tools, exchanges, signal }).catch((error: unknown) => {
      if (!signal?.aborted) throw error;
    });
    if (!reply) break;
    const text = reply.text.trim().slice(0, MAX_SAID);
    if (reply.calls.length === 0) return { ended: "finished", report: text, calls };
    if (text) await onStep?.({ type: "said", text });

    const results: ToolResult[] = [];
    for (const call of reply.calls) {
      if (signal?.aborted) break;
      if (calls.length >= maxSteps) return { ended: "step_limit", report: "", calls };
      const result = await toolbox.call(call.name, call.input);
      const step = stepOf(call, result);
      results.push(result);
      calls.push(step);
      await onStep?.(step);
    }
    exchanges.push({ reply, results });
  }
  return { ended: "cancelled", report: "", calls };
}
