import { sql } from "drizzle-orm";
import { expect, test } from "vitest";
import { anIntent } from "@/e2e/support/intents";
import { gate, priced, scriptedRail } from "@/e2e/support/ports";
import { testRuntime } from "@/e2e/support/runtime";
import { submitIntent } from "@/lib/payments/lifecycle";
import { listPayments, type ReceiptFilter } from "./search";
import { candidatesFor, indexPayments } from "./search-index";
import { wordsOf } from "./search-text";

const HASH = `0x${"5c1e9ab7".repeat(8)}`;
const EVERYTHING = Number.MAX_SAFE_INTEGER;

const PURCHASES = [
  { payeeName: "MÜLLER Straßenbau", amountUsd: 61, purpose: 'Repair the "north" quay' },
  { purpose: "東京の潮汐データ", tags: { project: "Atlas" }, requestKey: "PO-2027/14" },
  { payee: "cloudhost.example", payeeName: "Cloud Hosting", agentId: "ops-agent", amountUsd: 1250, purpose: "ΟΔΟΣ" },
];

const SEARCHES: [ReceiptFilter, number[]][] = [
  ...["müller", "mu\u0308ller", "muller", "STRASSEN", "$61.00", "quay repair", 'e "nor', "uay", "qu"].map(
    (q): [ReceiptFilter, number[]] => [{ q }, [0]],
  ),
  ...["東京", "潮", "潮汐データ", "project=atlas", "ATLAS", "po-2027/14"].map((q): [ReceiptFilter, number[]] => [
    { q },
    [1],
  ]),
  ...["$1,250.00", "$1250", "οδος", "OPS-AGENT"].map((q): [ReceiptFilter, number[]] => [{ q }, [2]]),
  ...["京東", "müller atlas", "quay OR atlas", "qua*", "NEAR(", "a\0bc"].map((q): [ReceiptFilter, number[]] => [
    { q },
    [],
  ]),
  [{ q: ".example" }, [2, 1, 0]],
  [{ q: ".example", agent: "Ops-Agent" }, [2]],
  [{ payee: "CloudHost" }, [2]],
  [{ payee: "CloudHost.Example" }, [2]],
  [{ payee: "cloud hosting" }, [2]],
  [{ payee: "quay" }, []],
];

test("a search finds the same before a payment is indexed and after", async () => {
  const { runtime, submit } = await testRuntime();
  const { db } = runtime;
  const ids: string[] = [];
  for (const fields of PURCHASES) ids.push((await submit(fields)).payment.id);
  await runtime.worker.settled();

  for (const unread of [3, 0]) {
    expect(await candidatesFor(db.read, wordsOf("nothing-matches"), EVERYTHING, 10)).toHaveLength(unread);
    for (const [filter, wanted] of SEARCHES) {
      const { items } = await listPayments(db.read, filter);
      expect([filter, items.map(({ id }) => ids.indexOf(id))]).toEqual([filter, wanted]);
    }
    await indexPayments(db);
  }
});

test("a payment is found by what its receipt shows, and a merchant's text cannot hide it", async () => {
  const { rail } = scriptedRail({ quote: () => priced(0.37), send: () => ({ state: "not_paid" }) });
  const { runtime, submit } = await testRuntime({ ports: { rail } });
  const invoice = { reference: "R-9", amount: "4250.5", currency: "EUR" };
  // The gateway takes a purpose from the merchant's description, as it is.
  const described = anIntent({ payee: "mixer.example", purpose: "tides\0 \ud83d tables", tags: { run: "nightly" } });
  const made = {
    failed: await submit({ amountUsd: 0.9, url: "https://searchapi.example/tides" }),
    invoice: await submit({ invoice }),
    foreign: await submit({ payee: "münchen.example" }),
    described: await submitIntent(runtime, described, "ops-agent"),
  };
  await runtime.worker.settled();
  const searches = {
    failed: ["$0.37", "$0.90"],
    invoice: ["€4,250.50", "4250.50 eur", "4,250.50"],
    foreign: ["MÜNCHEN", "xn--mnchen"],
    described: ["run=nightly", "tides tables"],
  };
  for (const when of ["before indexing", "after"]) {
    for (const [name, { payment }] of Object.entries(made)) {
      for (const q of searches[name as keyof typeof made]) {
        const { items } = await listPayments(runtime.db.read, { q });
        expect.soft([when, q, items.map(({ id }) => id)]).toEqual([when, q, [payment.id]]);
      }
    }
    await indexPayments(runtime.db);
  }
});

test("a transaction that arrives after its payment was indexed is found at once", async () => {
  const answered = gate();
  const { rail } = scriptedRail({ send: () => answered.opened.then(() => ({ state: "paid", txHash: HASH })) });
  const { runtime, submit } = await testRuntime({ ports: { rail } });
  const { db } = runtime;
  const { payment } = await submit();
  const found = async () => (await listPayments(db.read, { q: HASH.toUpperCase() })).items.map(({ id }) => id);
  await indexPayments(db);
  expect(await found()).toEqual([]);

  answered.open();
  await runtime.worker.settled();
  expect(await found()).toEqual([payment.id]);
  await Promise.all([indexPayments(db), indexPayments(db)]);
  expect(await found()).toEqual([payment.id]);
  await db.write((tx) => tx.sql.run(sql`insert into search_index (search_index) values ('integrity-check')`));
});

test("pages run across the edge of the index, and past payments that the filters leave out", async () => {
  const { runtime, submit } = await testRuntime({ policy: { autoPause: false } });
  const buy = (from: number, count: number) =>
    Promise.all(
      Array.from({ length: count }, (_, n) =>
        submit({ payee: "mixer.example", purpose: `${(from + n) % 100 ? "ebb" : "flood"} tide` }),
      ),
    );
  await buy(0, 550);
  await indexPayments(runtime.db);
  await buy(550, 500);

  const seen = [];
  for (let cursor: string | null | undefined; cursor !== null;) {
    const page = await listPayments(runtime.db.read, { q: "tide flood", status: "blocked", limit: 4, cursor });
    seen.push(...page.items.map(({ seq }) => seq));
    cursor = page.nextCursor;
  }
  expect(seen).toHaveLength(11);
  expect(seen).toEqual([...new Set(seen)].sort((a, b) => b - a));
});
