import { expect, test } from "vitest";
import type { Twist } from "@/e2e/fakes/kite/books.js";
import { testKite } from "@/e2e/support/kite";
import { HOUR } from "@/lib/core/time";

const lookalikes = Array.from({ length: 30 }, (_, index) => `acme${index}.example`);

test.each([
  { name: "the exact host", catalog: ["acme.example"], state: "listed" },
  { name: "a subdomain past the tenth row", catalog: [...lookalikes, "api.acme.example"], state: "listed" },
  { name: "only lookalikes", catalog: ["notacme.example", "acme.example.evil.example"], state: "not_listed" },
  { name: "only the echo of the query", catalog: [], state: "not_listed" },
])("a catalog with $name is $state", async ({ catalog, state }) => {
  expect(await testKite({ catalog }).directory.find("acme.example", "")).toEqual({ state });
});

test.each<Twist>([{ exit: 1 }, { stdout: "acme.example" }, { output: "signal" }, { patch: { lines: null } }])(
  "the fault %j is no listing, and is not remembered",
  async (twist) => {
    const { fake, directory } = testKite({ catalog: ["acme.example"] });
    fake.next("service search", twist);
    expect((await directory.find("acme.example", "Acme")).state).toBe("unavailable");
    expect((await directory.find("acme.example", "Acme")).state).toBe("listed");
  },
);

test("a missing ksearch is no listing", async () => {
  const { directory } = testKite({}, { ksearchBin: `${import.meta.dirname}/missing` });
  expect(await directory.find("acme.example", "Acme")).toMatchObject({ state: "unavailable" });
});

test("falls back to the name, of which no part can be a flag", async () => {
  const { fake, directory } = testKite({ catalog: ["acme.example"] });
  fake.next("service search", { reply: { lines: [] } });
  expect(await directory.find("acme.example", "--top=1 Acme; -h")).toEqual({ state: "listed" });
  expect(fake.calls()[1]?.argv.slice(2, -4)).toEqual(["top", "1", "acme", "h"]);
});

test("a search gives the rows, and rejects on a fault", async () => {
  const { fake, directory } = testKite({ catalog: ["tides.example", "maps.example"] });
  expect(await directory.search(["--tides"])).toEqual([{ host: "tides.example", method: "POST", path: "/x402" }]);
  fake.next("service search", { exit: 1 });
  await expect(directory.search(["tides"])).rejects.toThrow();
});

test("one search serves a burst, until it is an hour old", async () => {
  const { fake, directory, clock } = testKite({ catalog: ["acme.example"] });
  await Promise.all(lookalikes.map((name) => directory.find("acme.example", name)));
  expect(fake.calls()).toHaveLength(1);
  fake.set({ catalog: [] });
  clock.advance(HOUR);
  expect(await directory.find("acme.example", "")).toEqual({ state: "not_listed" });
});
