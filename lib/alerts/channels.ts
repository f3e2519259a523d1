import { and, eq } from "drizzle-orm";
import { TripwireError } from "@/lib/core/errors";
import { canonicalJson, sha256 } from "@/lib/core/json";
import { alertChannels, outbox } from "@/lib/db/schema/alerts";
import type { Sql, Tx } from "@/lib/db/sql";
import { listPeople } from "@/lib/identity/people";
import type { Store } from "@/lib/ledger/store";
import type { AlertPorts, PushAddress } from "./alert";
import { type Topic, TOPIC_NAMES } from "./topics";

const MAX_CHANNELS_EACH = 10;

type Row = typeof alertChannels.$inferSelect;

export type Address = { type: "email"; address: string } | { type: "push"; address: PushAddress };

export type Channel = Pick<Row, "id"> &
  Partial<Pick<Row, "personId" | "lastSentAt" | "lastFailedAt" | "lastError" | "goneAt">> & {
    label: string;
    topics: readonly Topic[];
    personName?: string;
  } & (Address | { type: "chat" | "events" });

/** Which of the channels that come from settings are set up. */
type Webhooks = { notifier?: { topics?: readonly Topic[] }; eventSink?: unknown };

/** The webhooks that are set up, then the channels of everyone who has not been removed. */
export async function listChannels(db: Sql, { notifier, eventSink }: Webhooks): Promise<Channel[]> {
  const rows = await db.select().from(alertChannels).orderBy(alertChannels.type, alertChannels.label);
  const people = rows.some(({ personId }) => personId !== null) ? await listPeople(db) : [];
  const webhook = (type: "chat" | "events", label: string, topics: readonly Topic[] = TOPIC_NAMES): Channel => ({
    ...rows.find(({ id }) => id === type),
    id: type,
    type,
    label,
    topics,
  });
  return [
    ...(notifier ? [webhook("chat", "Chat webhook", notifier.topics)] : []),
    ...(eventSink ? [webhook("events", "Event webhook")] : []),
    ...people.flatMap(({ id, name }) =>
      rows.filter(({ personId }) => personId === id).map((row) => ({ ...row, personName: name }) as Channel),
    ),
  ];
}

export async function failingChannels(db: Sql, ports: Webhooks): Promise<Channel[]> {
  return (await listChannels(db, ports)).filter(({ lastError }) => lastError);
}

export async function requireChannel(db: Sql, ports: AlertPorts, id: string): Promise<Channel> {
  const channel = (await listChannels(db, ports)).find((each) => each.id === id);
  if (channel) return channel;
  throw new TripwireError("not_found", "There is no such alert channel. It may have been removed.");
}

/** The id follows from the person and the address, so adding an address again renews its channel. */
export function addChannel(
  { db, ledger }: Store,
  personId: string,
  wanted: Address & { label: string; topics: Topic[] },
): Promise<string> {
  const place = wanted.type === "push" ? wanted.address.endpoint : wanted.address.toLowerCase();
  const id = `ch_${sha256(canonicalJson([personId, place])).slice(0, 20)}`;
  return db.write(async (tx) => {
    const fresh = { ...wanted, personId, lastError: null, goneAt: null };
    await tx.sql
      .insert(alertChannels)
      .values({ id, ...fresh })
      .onConflictDoUpdate({ target: alertChannels.id, set: fresh });
    if ((await tx.sql.$count(alertChannels, eq(alertChannels.personId, personId))) > MAX_CHANNELS_EACH) {
      throw new TripwireError(
        "wrong_state",
        `A person can have ${MAX_CHANNELS_EACH} alert channels. Remove one first.`,
      );
    }
    await ledger.note(tx, { type: "alert_channel.added", actor: personId, data: { id, type: wanted.type } });
    return id;
  });
}

export function chooseTopics({ db, ledger }: Store, id: string, topics: Topic[], actor: string): Promise<void> {
  return db.write(async (tx) => {
    await tx.sql.update(alertChannels).set({ topics }).where(eq(alertChannels.id, id));
    await ledger.note(tx, { type: "alert_channel.changed", actor, data: { id, topics } });
  });
}

async function drop({ ledger }: Store, tx: Tx, id: string, actor: string): Promise<void> {
  await tx.sql.delete(alertChannels).where(eq(alertChannels.id, id));
  await tx.sql.delete(outbox).where(eq(outbox.channelId, id));
  await ledger.note(tx, { type: "alert_channel.removed", actor, data: { id } });
}

export function removeChannel(store: Store, id: string, actor: string): Promise<void> {
  return store.db.write((tx) => drop(store, tx, id, actor));
}

/** A lost phone would go on showing payments on its lock screen. */
export async function removeDevicesOf(store: Store, tx: Tx, personId: string): Promise<void> {
  const devices = and(eq(alertChannels.personId, personId), eq(alertChannels.type, "push"));
  for (const { id } of await tx.sql.select().from(alertChannels).where(devices)) await drop(store, tx, id, personId);
}

export interface Failure {
  message: string;
  isGone: boolean;
}

export async function noteOutcome(
  tx: Tx,
  { id, type }: Pick<Channel, "id" | "type">,
  failure?: Failure,
): Promise<void> {
  const set = failure
    ? { lastFailedAt: tx.now, lastError: failure.message, goneAt: failure.isGone ? tx.now : null }
    : { lastSentAt: tx.now, lastError: null, goneAt: null };
  if (id === type) await tx.sql.insert(alertChannels).values({ id, type }).onConflictDoNothing();
  await tx.sql.update(alertChannels).set(set).where(eq(alertChannels.id, id));
}
