import type { Command } from "commander";
import { report, reporting, type ReportOptions, table } from "@/lib/cli/output";
import { plural } from "@/lib/core/text";
import { listPasskeys, resetPasskeys } from "@/lib/identity/passkeys";
import { isoTime } from "@/lib/core/time";
import { loadConfig } from "@/lib/config/config";
import { describeLocation } from "@/lib/db/database";
import { withStore } from "@/lib/runtime/store";

async function list(options: ReportOptions): Promise<void> {
  const enrolled = await withStore(loadConfig(), ({ db }) => listPasskeys(db.read));
  const passkeys = enrolled.map(({ name, origin, createdAt }) => ({ name, origin, createdAt: isoTime(createdAt) }));
  report(
    options,
    { passkeys },
    passkeys.length === 0
      ? "No passkey is enrolled. Add one on the dashboard, under Settings."
      : table([["Name", "Works at", "Added"], ...passkeys.map(Object.values)]),
  );
}

async function reset(options: ReportOptions): Promise<void> {
  const config = loadConfig();
  const removed = await withStore(config, (store) => resetPasskeys(store, "owner"));
  report(options, { removed }, [
    `Removed ${plural(removed, "passkey")} from ${describeLocation(config.database)} and signed every browser out.`,
    "Until you add a new one under Settings, the owner token alone can approve payments.",
    "If the lost device held that token, change TRIPWIRE_OWNER_TOKEN and restart first.",
  ]);
}

export function define(command: Command): void {
  reporting(command, "list", "List the enrolled passkeys").action(list);
  reporting(command, "reset", "Remove the first owner's passkeys and sign every browser out").action(reset);
}
