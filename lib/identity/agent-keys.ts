import { randomBytes } from "node:crypto";
import { and, desc, eq, gt, inArray, isNotNull, isNull, or, sql } from "drizzle-orm";
import { TripwireError } from "@/lib/core/errors";
import { perObject } from "@/lib/core/memoize";
import { isoTime } from "@/lib/core/time";
import { agentKeys, sealedAgentKeys } from "@/lib/db/schema/identity";
import { ledgerEvents } from "@/lib/db/schema/ledger";
import { matching, prepared } from "@/lib/db/prepared";
import { sharedRead } from "@/lib/db/shared-reads";
import type { Sql, Tx } from "@/lib/db/sql";
import { subjectOf } from "@/lib/ledger/chain";
import { saveSealed } from "@/lib/ledger/seals";
import { newId } from "@/lib/system/ids";
import { type Agent, agentPrincipal, type Authority } from "./principal";
import { digestOf, type Gate } from "./gate";

const MAX_KEYS_IN_FORCE = 1000;
const HINT_LENGTH = 8;

type KeyRow = typeof agentKeys.$inferSelect;

export type AgentKey = Omit<KeyRow, "digest" | "createdAt"> & { createdAt: number | null };

/** The only time that the key itself is at hand. */
export type IssuedKey = AgentKey & { key: string };

/** The row that each key of the environment would have, by its digest. */
const environmentKeys = perObject((gate: Gate) => {
  const untouched = { hint: null, authority: null, createdAt: 0, revokedAt: null, expiresAt: null };
  const rows = gate.config.agentKeys.map(({ agentId, key }): KeyRow => {
    const digest = digestOf(gate, key);
    return { id: `env_${digest.slice(0, 16)}`, agentId, source: "environment", digest, ...untouched };
  });
  return new Map(rows.map((row) => [row.digest, row]));
});

const selectByDigest = prepared((db) => {
  const { agentId, source, authority, revokedAt, expiresAt } = agentKeys;
  const standing = { agentId, source, authority, revokedAt, expiresAt };
  return db.select(standing).from(agentKeys).where(matching(agentKeys, "digest"));
});

const issuedAndInForce = and(isNull(agentKeys.revokedAt), eq(agentKeys.source, "dashboard"));

function shown({ digest, createdAt, ...row }: KeyRow): AgentKey {
  return { ...row, createdAt: row.source === "dashboard" ? createdAt : null };
}

const readStanding = sharedRead((gate: Gate, digest) => selectByDigest(gate.db.read).get({ digest }));

/** Whose each key was when it last got in, by its digest. A key never changes hands. */
const lastAdmitted = perObject((_gate: Gate) => new Map<string, string>());

async function agentWith(gate: Gate, digest: string): Promise<Agent | undefined> {
  const row = await readStanding(gate, digest);
  lastAdmitted(gate).delete(digest);
  if (row && row.revokedAt !== null)
    throw new TripwireError("unauthorized", "This key was revoked. Ask the owner for a new one.");
  if (row?.expiresAt && row.expiresAt <= gate.clock.now())
    throw new TripwireError(
      "unauthorized",
      `This key expired at ${isoTime(row.expiresAt)}. Ask the owner for a new one.`,
    );
  const agentId = row?.source === "dashboard" ? row.agentId : environmentKeys(gate).get(digest)?.agentId;
  if (agentId === undefined) return undefined;
  lastAdmitted(gate).set(digest, agentId);
  return agentPrincipal(agentId, row?.authority ?? undefined);
}

/** Undefined for what is no agent's key. A revoked or expired one is refused. */
export function findAgent(gate: Gate, key: string): Promise<Agent | undefined> {
  return agentWith(gate, digestOf(gate, key));
}

function required(agent: Agent | undefined): Agent {
  if (agent) return agent;
  throw new TripwireError(
    "unauthorized",
    "This is not an agent key that Tripwire knows. Check it for a typing mistake.",
  );
}

/** The agent whose key this is, or a refusal. No person's token is tried, so a miss counts against no limit. */
export function authenticateAgent(gate: Gate, key: string): Promise<Agent> {
  return findAgent(gate, key).then(required);
}

/**
 * Names a key's agent, and leaves the check to the caller. One that has got in before needs no read for its name, so its
 * check can share a round trip with that agent's limits.
 */
export async function recogniseKey(
  gate: Gate,
  key: string,
): Promise<{ agentId: string; checkKey(): Promise<Agent> } | undefined> {
  const digest = digestOf(gate, key);
  const agentId = lastAdmitted(gate).get(digest) ?? (await agentWith(gate, digest))?.agentId;
  return agentId === undefined ? undefined : { agentId, checkKey: () => agentWith(gate, digest).then(required) };
}

/** Every key in force, and those of the environment that were revoked but are still set there. */
export async function listAgentKeys(gate: Gate): Promise<AgentKey[]> {
  const fromEnvironment = new Map(environmentKeys(gate));
  const issued = await gate.db.read.select().from(agentKeys).where(issuedAndInForce).orderBy(agentKeys.agentId);
  const changed = await gate.db.read
    .select()
    .from(agentKeys)
    .where(inArray(agentKeys.digest, [...fromEnvironment.keys()]));
  for (const row of changed) {
    const agentId = fromEnvironment.get(row.digest)?.agentId;
    if (agentId === undefined || row.source === "dashboard") fromEnvironment.delete(row.digest);
    else fromEnvironment.set(row.digest, { ...row, agentId });
  }
  return [...fromEnvironment.values(), ...issued].map(shown);
}

/** The issued keys that were last revoked or rotated, newest first. The ledger has them all. */
export async function listRevokedKeys(gate: Gate, limit: number): Promise<AgentKey[]> {
  const isRevoked = and(isNotNull(agentKeys.revokedAt), eq(agentKeys.source, "dashboard"));
  const rows = await gate.db.read
    .select()
    .from(agentKeys)
    .where(isRevoked)
    .orderBy(desc(agentKeys.revokedAt))
    .limit(limit);
  return rows.map(shown);
}

/** The keys that still work, each with whoever made it and so has seen it. */
export async function listKeyMakers(
  db: Sql,
  now: number,
): Promise<(Pick<KeyRow, "id" | "agentId"> & { madeBy: string })[]> {
  const creation = and(
    eq(ledgerEvents.subject, sql`${subjectOf(sealedAgentKeys, "")} || ${agentKeys.id}`),
    eq(ledgerEvents.type, "agent_key.created"),
  );
  return db
    .select({ id: agentKeys.id, agentId: agentKeys.agentId, madeBy: ledgerEvents.actor })
    .from(agentKeys)
    .crossJoin(ledgerEvents)
    .where(and(issuedAndInForce, or(isNull(agentKeys.expiresAt), gt(agentKeys.expiresAt, now)), creation))
    .orderBy(agentKeys.agentId);
}

async function requireRow(gate: Gate, db: Sql, id: string): Promise<KeyRow> {
  const stored = await db.select().from(agentKeys).where(eq(agentKeys.id, id)).get();
  const configured = [...environmentKeys(gate).values()].find((row) => row.id === id);
  const row = configured ? { ...(stored ?? configured), agentId: configured.agentId } : stored;
  if (!row || (row.source === "environment" && !configured)) {
    throw new TripwireError("not_found", "There is no agent key with this id. GET /api/agents lists them.");
  }
  return row;
}

async function requireInForce(gate: Gate, db: Sql, id: string): Promise<KeyRow> {
  const row = await requireRow(gate, db, id);
  if (row.revokedAt !== null) throw new TripwireError("wrong_state", "This key was revoked. Create a new one.");
  return row;
}

export async function readAgentKey(gate: Gate, id: string): Promise<AgentKey> {
  return shown(await requireInForce(gate, gate.db.read, id));
}

async function save(gate: Gate, tx: Tx, row: KeyRow, type: string, actor: string): Promise<AgentKey> {
  const { agentId, authority } = row;
  await saveSealed(gate, tx, sealedAgentKeys, row, { type, actor, data: { agentId, authority } });
  return shown(row);
}

export interface KeyGrant {
  agentId: string;
  authority: Authority | null;
  expiresAt?: number | null;
}

async function issue(gate: Gate, tx: Tx, grant: KeyGrant, actor: string): Promise<IssuedKey> {
  const { agentId, authority, expiresAt = null } = grant;
  if ((await tx.sql.$count(agentKeys, issuedAndInForce)) >= MAX_KEYS_IN_FORCE) {
    throw new TripwireError("wrong_state", `${MAX_KEYS_IN_FORCE} agent keys are in force already. Revoke one first.`);
  }
  const key = `twk_${randomBytes(24).toString("hex")}`;
  const row: KeyRow = {
    id: newId("key", tx.now),
    agentId,
    source: "dashboard",
    digest: digestOf(gate, key),
    hint: key.slice(0, HINT_LENGTH),
    authority,
    createdAt: tx.now,
    revokedAt: null,
    expiresAt,
  };
  return { ...(await save(gate, tx, row, "agent_key.created", actor)), key };
}

export function createAgentKey(gate: Gate, grant: KeyGrant, actor: string): Promise<IssuedKey> {
  return gate.db.write((tx) => issue(gate, tx, grant, actor));
}

/** The old key stops in the commit that makes the new one, which is given as long a life. */
export function rotateAgentKey(gate: Gate, id: string, actor: string): Promise<IssuedKey> {
  return gate.db.write(async (tx) => {
    const old = await requireInForce(gate, tx.sql, id);
    await save(gate, tx, { ...old, revokedAt: tx.now }, "agent_key.revoked", actor);
    return issue(gate, tx, { ...old, expiresAt: old.expiresAt && tx.now + old.expiresAt - old.createdAt }, actor);
  });
}

export async function revokeWithin(gate: Gate, tx: Tx, id: string, actor: string): Promise<AgentKey> {
  const row = await requireRow(gate, tx.sql, id);
  if (row.revokedAt !== null) return shown(row);
  return save(gate, tx, { ...row, revokedAt: tx.now }, "agent_key.revoked", actor);
}

export function revokeAgentKey(gate: Gate, id: string, actor: string): Promise<AgentKey> {
  return gate.db.write((tx) => revokeWithin(gate, tx, id, actor));
}

const RANK = { none: 0, triage: 1, operator: 2 };

export function widensAuthority({ from, to }: AuthorityChange): boolean {
  return RANK[to ?? "none"] > RANK[from ?? "none"];
}

export interface AuthorityChange {
  from: Authority | null;
  to: Authority | null;
}

/** Refused if the key no longer has `from`: what was judged a narrowing might by now be a widening. */
export function changeAuthority(gate: Gate, id: string, change: AuthorityChange, actor: string): Promise<AgentKey> {
  return gate.db.write(async (tx) => {
    const row = await requireInForce(gate, tx.sql, id);
    if (row.authority !== change.from) throw new TripwireError("stale", "This key has just changed. Try again.");
    return save(gate, tx, { ...row, authority: change.to }, "agent_key.authority_changed", actor);
  });
}
