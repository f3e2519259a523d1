import { createReadStream, existsSync, mkdirSync, rmSync, statfsSync } from "node:fs";
import { readdir, rm, stat } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { and, eq, inArray, lt, notInArray, sql, type SQLWrapper, sum } from "drizzle-orm";
import { formatBytes, KB, MB } from "@/lib/core/bytes";
import { DAY, HOUR } from "@/lib/core/time";
import type { Database } from "@/lib/db/database";
import { matching, placeholdersFor, prepared } from "@/lib/db/prepared";
import { bodies, bodyPieces } from "@/lib/db/schema/bodies";
import type { Tx } from "@/lib/db/sql";
import type { Chunks } from "@/lib/system/streams";
import { Spool, SPOOL_FILE } from "./spool";

export const BODIES_KEPT_FOR_MS = 7 * DAY;
/** A good answer waits this long to be collected, however full the store is. */
export const COLLECT_WITHIN_MS = HOUR;
/** Far below the 10 MB that a libSQL server will put in one reply. */
const PIECE_BYTES = 512 * KB;
const LEAST_FREE_BYTES = 64 * MB;
const ROOM_TRUSTED_MS = 20;
const PRUNED_A_COMMIT = 500;
/** A sweep looks at every file, and there may be hundreds of thousands. */
const SWEEP_EVERY_MS = HOUR;
const BODY_FILE = /^[0-9a-f]{64}$/;

/** A body that is durable, or small enough to become so in the commit that names it. */
export interface SavedBody {
  sha256: string;
  bytes: number;
  data?: Buffer;
}

export interface BodyStoreOptions {
  /** Where large bodies are files. Without one they are pieces in the database, which every instance can read. */
  folder?: string;
  maxBytes?: number;
}

const selectBody = prepared((db) => db.select().from(bodies).where(matching(bodies, "sha256")));
const upsertBody = prepared((db) =>
  db
    .insert(bodies)
    .values(placeholdersFor(bodies))
    .onConflictDoUpdate({
      target: bodies.sha256,
      set: { keptAt: sql`excluded.kept_at`, place: sql`excluded.place`, data: sql`excluded.data` },
    }),
);

/** Request and response bodies, outside the payment row and addressed by SHA-256. */
export class BodyStore {
  private isOverLimit = false;
  private hasRoomUntil = 0;
  private sweepAt = 0;
  /** For one turn after their commit, in which a waiting caller is handed its answer. */
  private readonly justRecorded = new Map<string, Buffer>();

  constructor(
    private readonly db: Database,
    private readonly options: BodyStoreOptions = {},
  ) {}

  private get spoolFolder(): string {
    return this.options.folder ?? tmpdir();
  }

  private pathOf(sha256: string): string {
    return join(/* turbopackIgnore: true */ this.spoolFolder, sha256);
  }

  spool(): Spool {
    return new Spool(this.spoolFolder);
  }

  /** Makes a large body durable. Its row comes first, so that pruning finds whatever a crash leaves half written. */
  async save(spool: Spool): Promise<SavedBody> {
    const { sha256, bytes, inMemory: data } = spool;
    if (data) return { sha256, bytes, data };
    const place = this.options.folder ? "file" : "pieces";
    await this.db.write((tx) => upsertBody(tx.sql).run({ sha256, bytes, keptAt: tx.now, place, data: null }));
    await (place === "file" ? spool.moveTo(sha256) : this.savePieces(spool));
    return { sha256, bytes };
  }

  /** Call this in the commit that names the body. */
  async record(tx: Tx, body: SavedBody | undefined): Promise<void> {
    if (!body?.data) return;
    const { sha256, data } = body;
    tx.afterCommit(() => {
      this.justRecorded.set(sha256, data);
      setImmediate(() => this.justRecorded.delete(sha256));
    });
    await upsertBody(tx.sql).send({ ...body, keptAt: tx.now, place: "row" });
  }

  /** Undefined once it has been pruned, or after a restore, since a backup holds no files. */
  async find(sha256: string): Promise<(() => Chunks) | undefined> {
    const recent = this.justRecorded.get(sha256);
    if (recent) return () => [recent];
    const row = await selectBody(this.db.read).get({ sha256 });
    if (!row) return undefined;
    const { place, bytes, data } = row;
    if (place === "row") return () => (data ? [data] : []);
    if (place === "pieces") return () => this.readPieces(sha256, bytes);
    return existsSync(this.pathOf(sha256)) ? () => createReadStream(this.pathOf(sha256)) : undefined;
  }

  /** Looks for the body only when it is first read. */
  async *read(sha256: string): AsyncGenerator<Uint8Array> {
    const open = await this.find(sha256);
    if (!open) throw new Error("The body is no longer stored");
    yield* open();
  }

  /** Why an answer could not be stored now, if it could not. */
  shortage(): string | undefined {
    if (this.isOverLimit) return "The body store is full of recent answers. Raise TRIPWIRE_BODY_STORE_MB.";
    if (performance.now() < this.hasRoomUntil) return undefined;
    mkdirSync(this.spoolFolder, { recursive: true, mode: 0o700 });
    const { bavail, bsize } = statfsSync(this.spoolFolder);
    if (bavail * bsize >= LEAST_FREE_BYTES) return void (this.hasRoomUntil = performance.now() + ROOM_TRUSTED_MS);
    return `Tripwire's disk has less than ${formatBytes(LEAST_FREE_BYTES)} free. Make room on it.`;
  }

  /** Drops what has had its time, then the oldest bodies until the store is within its limit. `needed` selects digests to spare. */
  async prune(now: number, needed: SQLWrapper): Promise<void> {
    const stored = await this.db.read
      .select({ bytes: sum(bodies.bytes) })
      .from(bodies)
      .get();
    let excess = Number(stored?.bytes) - (this.options.maxBytes ?? Infinity);
    for (let dropped = PRUNED_A_COMMIT; dropped === PRUNED_A_COMMIT;) {
      dropped = await this.db.write(async (tx) => {
        const oldest = await tx.sql
          .select({ sha256: bodies.sha256, bytes: bodies.bytes, keptAt: bodies.keptAt, place: bodies.place })
          .from(bodies)
          .where(and(lt(bodies.keptAt, now - COLLECT_WITHIN_MS), notInArray(bodies.sha256, needed)))
          .orderBy(bodies.keptAt)
          .limit(PRUNED_A_COMMIT);
        const doomed: string[] = [];
        for (const { sha256, bytes, keptAt, place } of oldest) {
          if (excess <= 0 && keptAt > now - BODIES_KEPT_FOR_MS) break;
          excess -= bytes;
          doomed.push(sha256);
          // Under the write lock, so that the same body cannot be saved again in between.
          if (place === "file") rmSync(this.pathOf(sha256), { force: true });
        }
        await tx.sql.delete(bodyPieces).where(inArray(bodyPieces.sha256, doomed));
        await tx.sql.delete(bodies).where(inArray(bodies.sha256, doomed));
        return doomed.length;
      });
    }
    this.isOverLimit = excess > 0;
    await this.sweepFiles(now);
  }

  /** A process that was killed leaves its temporary files, and a restore leaves bodies that no row names. */
  private async sweepFiles(now: number): Promise<void> {
    if (now < this.sweepAt) return;
    this.sweepAt = now + SWEEP_EVERY_MS;
    const names = await readdir(this.spoolFolder).catch(() => []);
    const isOlder = async (name: string, ageMs: number): Promise<boolean> =>
      ((await stat(this.pathOf(name)).catch(() => undefined))?.mtimeMs ?? now) < now - ageMs;
    for (const name of names) {
      if (SPOOL_FILE.test(name) && (await isOlder(name, DAY)))
        await rm(this.pathOf(name), { force: true }).catch(() => undefined);
      if (this.options.folder && BODY_FILE.test(name) && (await isOlder(name, BODIES_KEPT_FOR_MS)))
        await this.dropIfUnnamed(name);
    }
  }

  private async dropIfUnnamed(sha256: string): Promise<void> {
    if (await selectBody(this.db.read).get({ sha256 })) return;
    // Under the write lock, so that the same body cannot be saved again in between.
    await this.db.write(async (tx) => {
      if (!(await selectBody(tx.sql).get({ sha256 }))) rmSync(this.pathOf(sha256), { force: true });
    });
  }

  private async savePieces(spool: Spool): Promise<void> {
    for (let startsAt = 0; startsAt < spool.bytes; startsAt += PIECE_BYTES) {
      const piece = { sha256: spool.sha256, startsAt, data: await spool.slice(startsAt, PIECE_BYTES) };
      await this.db.write(async (tx) => tx.sql.insert(bodyPieces).values(piece).onConflictDoNothing());
    }
  }

  private async *readPieces(sha256: string, bytes: number): AsyncGenerator<Buffer> {
    for (let at = 0; at < bytes;) {
      const here = and(eq(bodyPieces.sha256, sha256), eq(bodyPieces.startsAt, at));
      const piece = await this.db.read.select().from(bodyPieces).where(here).get();
      if (!piece) throw new Error("The body is no longer stored");
      at += piece.data.length;
      yield piece.data;
    }
  }
}
