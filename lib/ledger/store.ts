import type { Clock } from "@/lib/common/time";
import type { Database } from "@/lib/db/database";
import type { Log } from "@/lib/system/log";
import type { Ledger } from "./ledger";

/** What every feature stands on. */
export interface Store {
  db: Database;
  ledger: Ledger;
  clock: Clock;
  log: Log;
}
