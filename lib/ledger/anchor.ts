import { createHmac } from "node:crypto";
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { eq } from "drizzle-orm";
import { z } from "zod";
import { TripwireError } from "@/lib/core/errors";
import { ledgerEvents } from "@/lib/db/schema/ledger";
import type { Sql } from "@/lib/db/sql";
import { sameSecret } from "@/lib/system/keys";
import type { Head } from "./chain";
import { readHead } from "./ledger";

const anchorSchema = z.object({ seq: z.int(), hash: z.string(), signature: z.string() });

async function holds(db: Sql, kept: Head): Promise<boolean> {
  const event = await db.select().from(ledgerEvents).where(eq(ledgerEvents.seq, kept.seq)).get();
  return event?.hash === kept.hash;
}

/** The ledger's signed head, kept outside the database. A chain is valid however short, so only this shows a cut tail. */
export class Anchor {
  private written: Head | undefined;

  constructor(
    readonly path: string,
    private readonly key: Buffer,
  ) {}

  sign({ seq, hash }: Head): Head & { signature: string } {
    return { seq, hash, signature: createHmac("sha256", this.key).update(`head ${seq} ${hash}`).digest("hex") };
  }

  /** With the file gone, a running process still knows what it last wrote there. */
  read(): Head | "missing" | "forged" {
    if (!existsSync(this.path)) return this.written ?? "missing";
    try {
      const kept = anchorSchema.parse(JSON.parse(readFileSync(this.path, "utf8")));
      return sameSecret(kept.signature, this.sign(kept).signature) ? kept : "forged";
    } catch {
      return "forged";
    }
  }

  /** What is wrong, when the database no longer holds the event that was last anchored. */
  async fault(db: Sql): Promise<{ seq?: number; problem: string } | undefined> {
    const kept = this.read();
    if (kept === "missing") return undefined;
    if (kept === "forged") return { problem: `${this.path} does not hold a head signed with this server's secret.` };
    if (await holds(db, kept)) return undefined;
    return {
      seq: kept.seq,
      problem: `The ledger once reached event ${kept.seq}, which is gone or replaced: its end was cut off.`,
    };
  }

  /** Moves the anchor up to the head. One that no longer holds is evidence, and stays. */
  async advance(db: Sql): Promise<void> {
    const head = await readHead(db);
    const isBehind = head.seq > (this.written?.seq ?? 0) || (head.seq > 0 && !existsSync(this.path));
    if (isBehind && !(await this.fault(db))) this.write(head);
  }

  write(head: Head): void {
    const draft = `${this.path}.${process.pid}.tmp`;
    writeFileSync(draft, JSON.stringify(this.sign(head)), { mode: 0o600, flush: true });
    renameSync(draft, this.path);
    this.written = head;
  }
}

/** A head as one word, to be kept where this machine cannot reach it. The hash is keyed, so it is its own signature. */
export function formatHead({ seq, hash }: Head): string {
  return `${seq}:${hash}`;
}

export async function holdsHead(db: Sql, published: string): Promise<boolean> {
  const [, seq, hash] = /^(\d{1,15}):([0-9a-f]{64})$/.exec(published.trim().toLowerCase()) ?? [];
  if (hash) return holds(db, { seq: Number(seq), hash });
  const form = "A head is an event's number, a colon and 64 hexadecimal digits.";
  throw new TripwireError("invalid_request", `${form} Copy it again.`);
}
