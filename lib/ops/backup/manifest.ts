import { z } from "zod";

/** An archive's first line. The rest is the database. */
export const manifestSchema = z.object({
  takenAt: z.int(),
  live: z.boolean(),
  secret: z.string().min(1),
  /** The key and not the wallet file, whose passphrase may be lost with the machine. */
  walletKey: z.templateLiteral(["0x", z.string()]).optional(),
  /** The anchor file, so that a tail cut before the backup still shows after the restore. */
  anchor: z.string().optional(),
});

export type Manifest = z.output<typeof manifestSchema>;

/** The ledger topic of backups written. */
export const BACKUPS = "backups";
