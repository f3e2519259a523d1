// The entry of dist/hook.cjs. Whatever this imports is loaded before every tool call: no zod, commander or database.
import { hookSettings } from "@/lib/config/lessons";
import { runHook } from "@/lib/lessons/hook/run";
import { optionsFrom } from "@/lib/lessons/hook/settings";

/** Returns false, having done nothing, when the arguments are for the full command line. */
export function answerHook(args: string[]): boolean {
  const options = optionsFrom(args);
  if (options) void runHook(hookSettings(options));
  return options !== undefined;
}
