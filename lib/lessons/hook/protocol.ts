import { TripwireError } from "@/lib/core/errors";
import { isRecord } from "@/lib/lessons/lesson";
import type { Firing, ToolCall } from "@/lib/lessons/match";
import { describeFiring } from "./check";

export interface HookEvent extends ToolCall {
  name: unknown;
  cwd?: string;
  /** Claude Code was told to show no prompts. */
  nobodyToAsk: boolean;
  response: unknown;
}

export interface HookReply {
  hookSpecificOutput: {
    hookEventName: "PreToolUse" | "PostToolUse";
    permissionDecision?: "ask" | "deny";
    permissionDecisionReason?: string;
    additionalContext?: string;
  };
}

const NO_WAY_AROUND =
  "Do not work around this by rewording the call or using another tool. Do as the lesson says, or ask the user.";

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    // The parser's own message quotes the input, which may hold a secret.
    return undefined;
  }
}

export function readEvent(text: string): HookEvent {
  const event = parsed(text);
  if (!isRecord(event) || typeof event.tool_name !== "string") {
    const fix = "Claude Code sends that; to try a call yourself, use: tripwire lessons test";
    throw new TripwireError("invalid_request", `Standard input is not a JSON object with a tool_name. ${fix}`);
  }
  return {
    name: event.hook_event_name ?? "PreToolUse",
    tool: event.tool_name,
    input: event.tool_input,
    cwd: typeof event.cwd === "string" ? event.cwd : undefined,
    nobodyToAsk: event.permission_mode === "dontAsk",
    response: event.tool_response,
  };
}

/** A reminder carries no decision: "allow" would skip the user's own permission prompt. */
export function replyTo(fired: Firing[], nobodyToAsk: boolean): HookReply | undefined {
  const [strictest] = fired;
  if (!strictest) return undefined;
  const lessons = fired.map(describeFiring).join("\n");
  const reply = (fields: Omit<HookReply["hookSpecificOutput"], "hookEventName">): HookReply => ({
    hookSpecificOutput: { hookEventName: "PreToolUse", ...fields },
  });
  if (strictest.severity === "remind") return reply({ additionalContext: lessons });
  if (strictest.severity === "ask" && !nobodyToAsk) {
    return reply({ permissionDecision: "ask", permissionDecisionReason: lessons, additionalContext: lessons });
  }
  const refusal =
    strictest.severity === "ask" ? "This call needs a yes, and there is nobody to ask." : "This call was refused.";
  return reply({ permissionDecision: "deny", permissionDecisionReason: `${lessons}\n${refusal} ${NO_WAY_AROUND}` });
}
