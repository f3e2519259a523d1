import { expect, test } from "vitest";
import { testRuntime } from "@/e2e/support/runtime";
import type { Sql } from "@/lib/db/sql";
import { MAX_PAGE, type ReceiptFilter } from "@/lib/payments/receipts/search";
import { receiptsCsv } from "./csv";

async function exported(db: Sql, filter: ReceiptFilter = {}) {
  return Buffer.from(await new Response(receiptsCsv(db, filter, "viewer")).arrayBuffer()).toString();
}

test("text stays text in a spreadsheet, and ordinary text is left alone", async () => {
  const cells = {
    "=1+1": "'=1+1",
    "+44 20": "'+44 20",
    "-2": "'-2",
    "@SUM(A1)": "'@SUM(A1)",
    "＝1+1": "'＝1+1",
    "007": "'007",
    "1E5": "'1E5",
    "3/4": "'3/4",
    "MAR-1": "'MAR-1",
    TRUE: "'TRUE",
    "1234567890123456789": "'1234567890123456789",
    "a;=1+1": '"a;=1+1"',
    'say "hi", twice': '"say ""hi"", twice"',
    "two\nlines": '"two\nlines"',
    "1042": "1042",
    "INV-1042": "INV-1042",
    "Café 東京": "Café 東京",
  };
  const { runtime, pay } = await testRuntime();
  for (const purpose of Object.keys(cells)) await pay({ purpose, category: "before", agentTask: "after" });
  const csv = await exported(runtime.db.read);
  for (const cell of Object.values(cells)) expect(csv).toContain(`,before,${cell},after,`);
});

test("it starts with a byte-order mark, keeps small amounts exact and books only what was paid", async () => {
  const { runtime, pay } = await testRuntime();
  await pay({ amountUsd: 0.000001 });
  await pay({ amountUsd: 5, payee: "mixer.example" });
  const csv = await exported(runtime.db.read);
  expect(csv[0]).toBe("\uFEFF");
  const [names = [], ...rows] = csv
    .trim()
    .split("\r\n")
    .map((line) => line.split(","));
  expect(rows.map((row) => Object.fromEntries(row.map((cell, index) => [names[index], cell])))).toMatchObject([
    { status: "blocked", code: "payee_denied", requested_usd: "5.00", paid_usd: "" },
    { status: "approved", created_utc: "2027-03-17 10:20:00", paid_usd: "0.000001", mode: "mock" },
  ]);
});

test("every match is exported once, past the size of a page", async () => {
  const { runtime, submit, settle } = await testRuntime();
  await Promise.all(Array.from({ length: MAX_PAGE + 5 }, () => submit({ amountUsd: 0.01 })));
  await submit({ agentId: "another-agent" });
  await settle();
  const ids = (await exported(runtime.db.read, { agent: "research-agent", limit: 1 })).match(/^pi_\w+/gm);
  expect([ids?.length, new Set(ids).size]).toEqual([MAX_PAGE + 5, MAX_PAGE + 5]);
  expect((await exported(runtime.db.read, { q: "nothing says this" })).trim().split("\r\n")).toHaveLength(1);
});
