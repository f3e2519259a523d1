import { z } from "zod";
import type { Cli, LaneName } from "./cli";
import { dollars, fieldsOf, identifier, instant, maybe, problemOf } from "./reply";

export const sessionSchema = z.object({
  id: identifier,
  status: z.string(),
  expires_at: maybe(instant),
  delegation: maybe(
    z.object({ payment_policy: z.object({ max_amount_per_tx: maybe(dollars), max_total_amount: maybe(dollars) }) }),
  ),
  usage: maybe(z.object({ spent_total: dollars, reserved_total: maybe(dollars) })),
});

export type Session = z.output<typeof sessionSchema>;

const listSchema = z.object({ sessions: z.array(z.unknown()) });

/** `session` is absent when Kite has no active one with this id. `shown` is the same, as Kite wrote it. */
export async function findActiveSession(
  cli: Cli,
  lane: LaneName,
  sessionId: string,
): Promise<{ session?: Session; shown?: unknown } | { problem: string }> {
  const answer = await cli.json("kpass", lane, ["session", "list", "--status", "active"]);
  const sessions = fieldsOf(listSchema, answer)?.sessions;
  if (!sessions) return { problem: problemOf(answer) };
  const shown = sessions.find((session) => sessionSchema.safeParse(session).data?.id === sessionId);
  return { session: sessionSchema.safeParse(shown).data, shown };
}
