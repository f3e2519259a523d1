import type { ManualClock } from "@/e2e/support/clock";
import type { Books } from "./books";
import type { Dice } from "./dice";
import type { Scheduler } from "./scheduler";
import type { Trace } from "./trace";
import type { Watcher } from "./watcher";

/** What the fakes and the checks of one run share. */
export interface Stage {
  dice: Dice;
  clock: ManualClock;
  trace: Trace;
  scheduler: Scheduler;
  books: Books;
  watcher: Watcher;
}
