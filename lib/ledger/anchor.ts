import { createHmac } from "node:crypto";
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { eq } from "drizzle-orm";
import { z } from "zod";
import { ledgerEvents } from "@/lib/db/schema/ledger";
import type { Sql } from "@/lib/db/sql";
import { sameSecret } from "@/lib/system/keys";
import type { Head } from "./chain";
import { readHead } from "./ledger";

const anchorSchema = z.object({ seq: z.int(), hash: z.string(), signature: z.string() });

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
    const event = await db
      .select({ hash: ledgerEvents.hash })
      .from(ledgerEvents)
      .where(eq(ledgerEvents.seq, kept.seq))
      .get();
    if (event?.hash === kept.hash) return undefined;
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
