import type { Command } from "commander";
import { print, warn } from "@/lib/cli/output";
import { runUntilStopped } from "@/lib/cli/until-stopped";
import { loadConfig } from "@/lib/config/config";
import { describeLocation } from "@/lib/db/database";
import { createRuntime } from "@/lib/runtime/runtime";

export function define(command: Command): void {
  command.action(async () => {
    const runtime = await createRuntime({ ...loadConfig(), background: true });
    const stopped = runUntilStopped(runtime.close);
    for (const notice of runtime.notices) warn(notice);
    print(`Tripwire is working on ${describeLocation(runtime.config.database)}`);
    await stopped;
  });
}
