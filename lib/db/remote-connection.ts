import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { Client, InStatement, ResultSet, Transaction } from "@libsql/client";
import { isBusy, type WriteConnection } from "./connection";

const RESOLVE_ATTEMPTS = 40;
const RESOLVE_PAUSE_MS = 250;
const MARKS_KEPT = 10_000;

/** Writes to a libSQL server, where the reply to a commit can be lost although the commit happened. */
export function openRemoteConnection(client: Client): WriteConnection {
  let open: Transaction | undefined;
  let mark = "";

  function transaction(): Transaction {
    if (!open) throw new Error("The transaction has ended");
    return open;
  }

  function end(): void {
    open?.close();
    open = undefined;
  }

  /** Holding the write lock proves that the doubtful transaction is over, one way or the other. */
  async function didCommit(): Promise<boolean> {
    for (let attempt = 1; ; attempt++) {
      const check = await client.transaction("write");
      try {
        const { rows } = await check.execute({ sql: "SELECT 1 FROM commit_marks WHERE mark = ?", args: [mark] });
        return rows.length > 0;
      } catch (error) {
        if (String(error).includes("no such table")) return false;
        if (attempt === RESOLVE_ATTEMPTS) throw error;
      } finally {
        check.close();
      }
      await sleep(RESOLVE_PAUSE_MS);
    }
  }

  return {
    execute: async (statement: InStatement): Promise<ResultSet> => transaction().execute(statement),

    async begin(): Promise<boolean> {
      mark = randomUUID();
      open = await client.transaction("write");
      try {
        await open.executeMultiple(`
          CREATE TABLE IF NOT EXISTS commit_marks (seq INTEGER PRIMARY KEY, mark TEXT NOT NULL);
          INSERT INTO commit_marks (mark) VALUES ('${mark}');
          DELETE FROM commit_marks WHERE seq <= last_insert_rowid() - ${MARKS_KEPT}`);
        return true;
      } catch (error) {
        end();
        if (isBusy(error)) return false;
        throw error;
      }
    },

    async commit(): Promise<void> {
      try {
        await transaction().commit();
      } catch (error) {
        end();
        if (!(await didCommit())) throw error;
      } finally {
        end();
      }
    },

    rollback: async (): Promise<void> => end(),
    close: end,
  };
}
