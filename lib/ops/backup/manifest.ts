import { z } from "zod";

/** An archive's first line. The rest is the database. */
export const manifestSchema = z
  .object({
    takenAt: z.int(),
    live: z.boolean(),
    secret: z.string().min(1),
    /** The rails' keys by file name, and not the files, whose passphrases may be lost with the machine. */
    keys: z.record(z.string(), z.string()).default({}),
    /** Where 0.1.0 put its one key. */
    walletKey: z.string().optional(),
    /** The anchor file, so that a tail cut before the backup still shows after the restore. */
    anchor: z.string().optional(),
  })
  .transform(({ walletKey, ...manifest }) => ({
    ...manifest,
    keys: walletKey ? { "wallet.json": walletKey } : manifest.keys,
  }));

export type Manifest = z.output<typeof manifestSchema>;

/** The ledger topic of backups written. */
export const BACKUPS = "backups";
