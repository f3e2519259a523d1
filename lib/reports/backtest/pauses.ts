import type { Micros } from "@/lib/core/money/usd";
import { DAY } from "@/lib/core/time";
import { foldAgentId } from "@/lib/ladder/agent-id";
import type { Code } from "@/lib/ladder/codes";
import type { Policy } from "@/lib/ladder/policy";
import { type Activity, forgiven, isFault, NO_ACTIVITY, trippedBreaker, withActivity } from "@/lib/safety/breakers";

/** Nobody lifted a pause that never happened. Left standing, it would hide all that a draft does to the agent afterwards. */
const ASSUMED_PAUSE_MS = DAY;

interface Standing {
  activity: Activity;
  pause?: { at: number; reason: string };
  isReallyPaused: boolean;
}

/** What a payment has just come to, as far as its agent's breakers care. */
export interface Doing {
  sentMicros: Micros;
  ending?: Code | null;
}

/** Each agent's breakers, had these limits been in force. */
export class Pauses {
  private readonly standings = new Map<string, Standing>();

  constructor(
    private readonly limits: Policy["autoPause"],
    /** Up to this ledger event the breakers trip as they really did. */
    private readonly afterSeq: number,
  ) {}

  /** Why the agent is paused, if it is. */
  reasonFor(agentId: string, at: number): string | undefined {
    return this.standingOf(agentId, at).pause?.reason;
  }

  note(agentId: string, { sentMicros, ending }: Doing, { seq, at }: { seq: number; at: number }): void {
    const standing = this.standingOf(agentId, at);
    standing.activity = withActivity(standing.activity, at, sentMicros, ending && isFault(ending) ? 1 : 0);
    const reason = seq > this.afterSeq ? trippedBreaker(standing.activity, this.limits, at) : undefined;
    if (reason) standing.pause ??= { at, reason };
  }

  /** A person's pause stands under any policy. */
  paused(agentId: string, reason: string, { seq, at, actor }: { seq: number; at: number; actor: string }): void {
    const standing = this.standingOf(agentId, at);
    standing.isReallyPaused = true;
    if (actor !== "system" || seq <= this.afterSeq) standing.pause ??= { at, reason };
  }

  unpaused(agentId: string, at: number): void {
    const standing = this.standingOf(agentId, at);
    standing.isReallyPaused = false;
    lift(standing, at);
  }

  private standingOf(agentId: string, at: number): Standing {
    const agent = foldAgentId(agentId);
    const standing = this.standings.get(agent) ?? { activity: NO_ACTIVITY, isReallyPaused: false };
    this.standings.set(agent, standing);
    if (standing.pause && !standing.isReallyPaused && at >= standing.pause.at + ASSUMED_PAUSE_MS) lift(standing, at);
    return standing;
  }
}

function lift(standing: Standing, at: number): void {
  if (standing.pause) Object.assign(standing, { pause: undefined, activity: forgiven(standing.activity, at) });
}
