import { failingChannels } from "@/lib/alerts/channels";
import { mayManage } from "@/lib/alerts/view";
import type { Proposal } from "@/lib/approvals/proposals";
import { waitingChanges } from "@/lib/http/changes/submit";
import type { Person } from "@/lib/identity/principal";
import { countNeedsYou, MOST_COUNTED, type NeedsYou, readNeedsYou } from "@/lib/reports/needs-you";
import { type AccountView, listTransfers, readWallet, type TransferView } from "@/lib/reports/wallet";
import type { Runtime } from "@/lib/runtime/runtime";

const TRANSFERS_SHOWN = 10;

/** What needs a person and is no payment, payout or agent. There are few of each. */
interface Troubles {
  unexplained: TransferView[];
  changes: Proposal[];
  lowAccounts: AccountView[];
  /** An alert cannot tell of its own failure. Each person sees the channels that they can mend. */
  failingChannels: Awaited<ReturnType<typeof failingChannels>>;
}

export type Inbox = NeedsYou & Troubles;

async function readTroubles(runtime: Runtime, caller: Person): Promise<Troubles> {
  const db = runtime.db.read;
  const [unexplained, changes, { accounts }, failing] = await Promise.all([
    listTransfers(db, { unexplained: true, limit: TRANSFERS_SHOWN }),
    waitingChanges(runtime),
    readWallet(runtime),
    failingChannels(db, runtime.ports),
  ]);
  return {
    unexplained: unexplained.items,
    changes,
    lowAccounts: accounts.filter(({ isLow }) => isLow),
    failingChannels: failing.filter((channel) => mayManage(caller, channel)),
  };
}

/** Everything that needs a person. */
export async function readInbox(runtime: Runtime, caller: Person): Promise<Inbox> {
  const [queue, troubles] = await Promise.all([readNeedsYou(runtime.db.read), readTroubles(runtime, caller)]);
  return { ...queue, ...troubles };
}

/** As the navigation shows it, on every page. Undefined when nothing waits. */
export async function countInbox(runtime: Runtime, caller: Person): Promise<string | undefined> {
  const [queued, troubles] = await Promise.all([countNeedsYou(runtime.db.read), readTroubles(runtime, caller)]);
  const count = queued + Object.values(troubles).flat().length;
  return count >= MOST_COUNTED ? `${MOST_COUNTED - 1}+` : count > 0 ? String(count) : undefined;
}
