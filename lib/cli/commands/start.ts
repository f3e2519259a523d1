import type { Command } from "commander";
import { print, warn } from "@/lib/cli/output";
import { runUntilStopped } from "@/lib/cli/until-stopped";
import { loadConfig } from "@/lib/config/config";
import { localAddress } from "@/lib/config/server";
import { messageOf } from "@/lib/core/errors";
import { serve } from "@/lib/http/server/serve";
import { readHalt } from "@/lib/safety/halt";
import { keepTunnel } from "@/lib/cli/payouts/tunnel";

export function define(command: Command): void {
  command.option("--tunnel", "expose the Airwallex webhook listener through cloudflared, and subscribe to it");
  command.action(async ({ tunnel }: { tunnel?: boolean }) => {
    const { runtime, close } = await serve(loadConfig());
    const stopped = runUntilStopped(close);
    if (tunnel) {
      await keepTunnel(runtime).catch(async (error: unknown) => {
        warn(messageOf(error));
        await close();
        // Waiting for a signal would otherwise keep the process alive.
        process.exit(1);
      });
    }
    const { host, port, live } = runtime.config;
    const halt = await readHalt(runtime);
    for (const notice of runtime.notices) warn(notice);
    if (halt) warn(`Tripwire is halted (${halt.reason}). To lift it, run: tripwire resume`);
    print(
      `Tripwire is listening on ${localAddress(host, port)} (${live ? "live: real money can move" : "demo: no money moves"})`,
    );
    await stopped;
  });
}
