import type { Directory } from "@/lib/payments/ports";
import { payeeOf } from "@/lib/screening/payee";

/** A mock service directory with a fixed catalogue, in which a domain covers its subdomains. */
export function createMockDirectory(catalogue: readonly string[]): Directory {
  return {
    name: "The service directory",
    mode: "mock",
    search: async (words) =>
      catalogue.filter((host) => words.some((word) => host.includes(word))).map((host) => ({ host })),
    find: async (payee) => ({
      state: payeeOf(payee).coveredBy.some((name) => catalogue.includes(name)) ? "listed" : "not_listed",
    }),
  };
}
