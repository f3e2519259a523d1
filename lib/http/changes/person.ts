import { z } from "zod";
import { toUsd } from "@/lib/core/money/usd";
import { ROLES } from "@/lib/db/schema/identity";
import { hasJoined, type Member } from "@/lib/identity/team";

export const personSchema = z.object({
  id: z.string(),
  name: z.string(),
  role: z.enum(ROLES),
  limitUsd: z.number().nullable(),
  status: z
    .enum(["invited", "unconfirmed", "active"])
    .describe("Someone who joins under a quorum approves nothing until that quorum has confirmed them."),
  checkCode: z.string().nullable().describe("Of their passkeys. Ask them for it before you confirm them."),
});

export type ShownPerson = z.infer<typeof personSchema>;

export function describePerson(member: Member): ShownPerson {
  const { id, name, role, limitMicros, unconfirmed, checkCode } = member;
  const status = !hasJoined(member) ? "invited" : unconfirmed ? "unconfirmed" : "active";
  return { id, name, role, limitUsd: limitMicros === null ? null : toUsd(limitMicros), status, checkCode };
}
