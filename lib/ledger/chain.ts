import { createHmac } from "node:crypto";
import { getTableName } from "drizzle-orm";
import { sha256 } from "@/lib/core/json";
import type { ledgerEvents } from "@/lib/db/schema/ledger";
import type { SealedTable } from "@/lib/db/seal";

export type StoredEvent = typeof ledgerEvents.$inferSelect;
export type Head = Pick<StoredEvent, "seq" | "hash">;

export const GENESIS: Head = { seq: 0, hash: "" };

export function hashEvent(key: Buffer, previousHash: string, event: Omit<StoredEvent, "hash">): string {
  const { seq, at, type, actor, topic, subject, digest, data } = event;
  const fields = JSON.stringify([previousHash, seq, at, type, actor, topic, subject, digest, data]);
  return createHmac("sha256", key).update(fields).digest("hex");
}

export function subjectOf({ table }: SealedTable, key: unknown): string {
  return `${getTableName(table)}:${String(key)}`;
}

/** Null columns are left out, so a migration may add a nullable column without breaking old seals. */
export function digestRow({ columns }: SealedTable, row: Record<string, unknown>): string {
  const present = columns.filter(({ name }) => (row[name] ?? null) !== null);
  return sha256(JSON.stringify(present.map(({ name, sealedAs }) => [sealedAs, row[name]])));
}
