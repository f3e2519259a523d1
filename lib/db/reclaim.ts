import Engine from "libsql";

const LOCK_PATIENCE_MS = 5000;

/** A file that 0.1.0 made keeps its freed pages. Rewriting it once makes it give them back, then and from then on. */
export function makeShrinkable(path: string): void {
  const engine = new Engine(path, { timeout: LOCK_PATIENCE_MS });
  try {
    if (engine.prepare("PRAGMA auto_vacuum").raw(true).all().flat()[0] !== 0) return;
    engine.exec("PRAGMA temp_store = FILE; PRAGMA auto_vacuum = FULL; VACUUM; PRAGMA wal_checkpoint(TRUNCATE)");
  } finally {
    engine.close();
  }
}
