import { TripwireError } from "@/lib/core/errors";
import { toUsd } from "@/lib/core/money/usd";
import { matching, prepared } from "@/lib/db/prepared";
import { people, sealedPeople } from "@/lib/db/schema/identity";
import type { Sql, Tx } from "@/lib/db/sql";
import { saveSealed } from "@/lib/ledger/seals";
import type { Store } from "@/lib/ledger/store";
import { OWNER, type Person, VIEWER } from "./principal";

export type PersonRow = typeof people.$inferSelect;

const FIRST_OWNER: PersonRow = { ...OWNER, limitMicros: null, unconfirmed: false, createdAt: 0, removedAt: null };

const selectPerson = prepared((db) => db.select().from(people).where(matching(people, "id")));

/** Removed people too, since the record still names them. The first owner comes first. */
async function everyoneEver(db: Sql): Promise<PersonRow[]> {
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

export async function requirePersonRow(db: Sql, id: string): Promise<PersonRow> {
  const row = await findPersonRow(db, id);
  if (!row) throw new TripwireError("not_found", "There is nobody with this id. They may have been removed.");
  return row;
}

/** Turns an actor of the ledger into a name. Whatever is no person's id, such as "system", stays as it is. */
export async function namer(db: Sql): Promise<(actor: string) => string> {
  const named = (await everyoneEver(db)).filter(({ name }) => name !== OWNER.name);
  return (actor) => named.find(({ id }) => id === actor)?.name ?? actor;
}

export async function savePerson(
  store: Store,
  tx: Tx,
  row: PersonRow,
  verb: string,
  actor: string,
): Promise<PersonRow> {
  const { id, name, role, limitMicros, unconfirmed } = row;
  const data = { id, name, role, limitUsd: limitMicros === null ? undefined : toUsd(limitMicros), unconfirmed };
  await saveSealed(store, tx, sealedPeople, row, { type: `person.${verb}`, actor, data });
  return row;
}
