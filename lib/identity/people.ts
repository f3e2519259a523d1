import { eq, sql } from "drizzle-orm";
import { prepared } from "@/lib/db/prepared";
import { people } from "@/lib/db/schema/identity";
import type { Sql } from "@/lib/db/sql";
import { OWNER, type Person, VIEWER } from "./principal";

export type PersonRow = typeof people.$inferSelect;

const FIRST_OWNER: PersonRow = { ...OWNER, limitMicros: null, unconfirmed: false, createdAt: 0, removedAt: null };

const selectPerson = prepared((db) =>
  db
    .select()
    .from(people)
    .where(eq(people.id, sql.placeholder("id")))
    .prepare(),
);

/** Removed people too, since the record still names them. The first owner comes first. */
export async function everyoneEver(db: Sql): Promise<PersonRow[]> {
  const rows = await db.select().from(people).orderBy(people.createdAt, people.id);
  return rows.some(({ id }) => id === OWNER.id) ? rows : [FIRST_OWNER, ...rows];
}

export async function listPeople(db: Sql): Promise<PersonRow[]> {
  return (await everyoneEver(db)).filter(({ removedAt }) => removedAt === null);
}

/** Undefined for someone who was removed. */
export async function findPersonRow(db: Sql, id: string): Promise<PersonRow | undefined> {
  const row = (await selectPerson(db).get({ id })) ?? (id === OWNER.id ? FIRST_OWNER : undefined);
  return row?.removedAt === null ? row : undefined;
}

/** Someone whom the quorum has yet to confirm only reads. The first owner's power comes from the token, and stays. */
export function principalOf({ id, name, role, limitMicros, unconfirmed }: PersonRow): Person {
  if (unconfirmed && id !== OWNER.id) return { id, name, role: "viewer" };
  return { id, name, role, ...(limitMicros !== null && { limitMicros }) };
}

/** What this person may do now. Undefined once they are removed. */
export async function findPerson(db: Sql, id: string): Promise<Person | undefined> {
  if (id === VIEWER.id) return VIEWER;
  const row = await findPersonRow(db, id);
  return row && principalOf(row);
}
