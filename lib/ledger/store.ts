import type { Clock } from "@/lib/core/time";
import type { Database } from "@/lib/db/database";
import type { Log } from "@/lib/system/log";
import type { Anchor } from "./anchor";
import type { Ledger } from "./ledger";

/** What every feature stands on. */
export interface Store {
  db: Database;
  ledger: Ledger;
  /** Absent on a host with no disk of its own. */
  anchor?: Anchor;
  clock: Clock;
  log: Log;
}
