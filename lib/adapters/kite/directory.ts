import { z } from "zod";
import { type Clock, HOUR, MINUTE } from "@/lib/core/time";
import type { Directory, Listing } from "@/lib/payments/ports";
import { payeeOf } from "@/lib/screening/payee";
import { createCache } from "./cache";
import type { Cli } from "./cli";
import { fieldsOf, maybe, problemOf } from "./reply";

const ROWS = 200;
const MAX_NAME_WORDS = 6;
const KEEP_MS: Record<Listing["state"], number> = { listed: HOUR, not_listed: 10 * MINUTE, unavailable: 0 };

const rowSchema = z.object({ host: maybe(z.string()), method: maybe(z.string()), path: maybe(z.string()) });
const resultSchema = z.object({ lines: z.array(rowSchema) });

/** Letters and digits alone, so that no word of the agent's can be read as a flag. */
const wordsIn = (text: string): string[] =>
  (text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).slice(0, MAX_NAME_WORDS);

export function createDirectory(cli: Cli, clock: Clock): Directory {
  const cache = createCache<Listing>(clock, ({ state }) => KEEP_MS[state]);

  const ask = (words: string[]): ReturnType<Cli["json"]> =>
    cli.json("ksearch", "directory", ["service", "search", ...words, "--top", String(ROWS)]);

  /** Only a row's host counts: the reply echoes the query, and ranks unrelated hosts by loose keywords. */
  function search(domain: string, words: string[]): Promise<Listing> {
    return cache(`${domain} ${words.join(" ")}`, async () => {
      const answer = await ask(words);
      const lines = fieldsOf(resultSchema, answer)?.lines;
      if (!lines) return { state: "unavailable", reason: problemOf(answer) };
      const listed = lines.some(({ host = "" }) => `.${host.toLowerCase()}`.endsWith(`.${domain}`));
      return { state: listed ? "listed" : "not_listed" };
    });
  }

  return {
    name: "Kite directory",
    mode: "live",

    async search(words) {
      const answer = await ask(wordsIn(words.join(" ")));
      const lines = fieldsOf(resultSchema, answer)?.lines;
      if (!lines) throw new Error(problemOf(answer));
      return lines.flatMap(({ host, method, path }) => (host ? [{ host, method, path }] : []));
    },

    async find(payee, payeeName) {
      const { kind, id } = payeeOf(payee);
      if (kind === "wallet") return { state: "not_listed" };
      const byDomain = await search(id, [id]);
      const words = wordsIn(payeeName);
      return byDomain.state === "not_listed" && words.length > 0 ? search(id, words) : byDomain;
    },
  };
}
