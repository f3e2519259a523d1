import { messageOf } from "@/lib/core/errors";
import { systemClock } from "@/lib/system/clock";
import { type Check, checkCall } from "./check";
import { count } from "./counts";
import { readEvent, replyTo } from "./protocol";
import type { HookSettings } from "./settings";
import { readStandardInput, writeLine } from "./stdio";

const complain = (text: string): void => writeLine("error", `tripwire hook: ${text}`);

/** Answers one PreToolUse event. The answer goes out first, so a failure to count cannot let a call through. */
export async function runHook(settings: HookSettings): Promise<void> {
  try {
    const event = readEvent(readStandardInput());
    if (event.name !== "PreToolUse") return;
    const check = await checkCall(event, { ...settings, cwd: event.cwd ?? settings.cwd });
    const reply = replyTo(check.fired, event.nobodyToAsk);
    if (reply) writeLine("out", JSON.stringify(reply));
    check.problems.forEach(complain);
    keepCounts(settings.lessonsFile, check);
  } catch (error) {
    complain(messageOf(error));
    process.exitCode = 1;
  }
}

function keepCounts(lessonsFile: string, { fired, stalled }: Check): void {
  const firedIds = fired.map(({ id }) => id);
  try {
    count(lessonsFile, firedIds, "fired", systemClock.now());
    count(lessonsFile, stalled, "stalled", systemClock.now());
  } catch (error) {
    // Claude Code reads the answer only after exit code 0.
    complain(`this firing was not counted: ${messageOf(error)}`);
  }
}
