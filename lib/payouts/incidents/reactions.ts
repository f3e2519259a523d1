import type { Tx } from "@/lib/db/sql";
import { caseFileIn } from "./case-file";
import { ACTION_LABELS, decide } from "@/lib/payouts/decide/recommendation";
import type { Payouts, Reaction } from "@/lib/payouts/context";
import type { Facts } from "./facts";
import { note } from "./records";

/**
 * Call in the transaction that applied a change at the bank. Both decisions use the same wallets and the same time,
 * so a difference between them is that change's doing.
 */
export async function react(tx: Tx, payouts: Payouts, before: Facts, event?: Reaction["event"]): Promise<void> {
  const incidentId = before.incident.id;
  const after = { ...before, ...(await caseFileIn(tx, payouts, incidentId)) };
  const [from, to] = [decide(before).recommended, decide(after).recommended];
  if (from === to && !event) return;

  const reaction: Reaction = { incidentId, from, to, event: event && { id: event.id, name: event.name } };
  const [was, is] = [ACTION_LABELS[from].toLowerCase(), ACTION_LABELS[to].toLowerCase()];
  const text = `${event ? `Webhook ${event.name}` : "Change at the bank"} · ${from === to ? `still ${is}` : `${was} → ${is}`}`;
  await note(tx, payouts, incidentId, { type: "incident.reaction", text, data: { ...reaction } });
  tx.afterCommit(() => payouts.reactionListeners.forEach((listener) => listener(reaction)));
}
