import { expect, test } from "vitest";
import { NEW_ACCOUNT, payoutWorld } from "@/e2e/support/payouts";
import { enrol, routeCaller, withPasskey } from "@/e2e/support/routes";
import { DAY } from "@/lib/core/time";
import * as board from "@/lib/http/routes/payouts/board";
import { previewImport } from "./preview";

const csv = (...lines: string[]) => Buffer.from(lines.join("\n"));
const HEADER = "Supplier,Invoice number,Amount";

test("files as accounting programs and spreadsheets save them give the same invoices", async () => {
  const { payouts } = await payoutWorld();
  const files = [
    csv(HEADER, 'paper.example,0042,"1,250.50"'),
    Buffer.from("\ufeffsep=;\r\nLieferant;Rechnungsnummer;Betrag;;\r\nusd supplier;0042;1.250,50;;\r\n;;;;\r\n"),
    Buffer.from('\ufeffVendor\tBill #\tBill No.\tAmount (USD)\r\nUSD Supplier\t\t="0042"\t$1,250.50\r\n', "utf16le"),
    csv(
      "Unpaid Bills",
      "All Dates",
      "",
      "Vendor,Num,Amount,Open Balance",
      "USD Supplier,0042,2000,1250.5",
      "TOTAL,,2000,1250.5",
    ),
    csv(
      "*ContactName,*InvoiceNumber,Reference,Total,Status",
      ...Array(2).fill("USD Supplier,0042,PO-1,1250.5000,Approved"),
      "USD Supplier,0041,,9,Paid",
    ),
  ];
  for (const file of files) {
    const { invoices, rows } = await previewImport(payouts, file);
    expect(invoices).toEqual([{ payee: "paper.example", reference: "0042", amount: "1250.5", currency: "USD" }]);
    expect(rows.filter(({ state }) => state === "bad")).toEqual([]);
  }

  const twoWays = csv(HEADER, "paper.example,A-1,1.250", 'paper.example,A-2,"2,500"');
  expect(await previewImport(payouts, twoWays)).toMatchObject({ ambiguous: "1.250", invoices: [] });
  const amounts = async (mark: "point" | "comma") =>
    (await previewImport(payouts, twoWays, mark)).rows.map(({ amount }) => amount);
  expect([await amounts("point"), await amounts("comma")]).toEqual([
    ["$1.25", "$2,500.00"],
    ["$1,250.00", "$2.50"],
  ]);

  const faults: [row: string, note: RegExp][] = [
    ["Nobody,B-1,10", /No supplier is registered/],
    ["paper.example,B-2,1,250.00", /do not line up/],
    ["paper.example,B-3,(10.00)", /credit/],
    ["paper.example,B-4,€10", /in USD/],
    ["paper.example,,10", /no invoice number/],
    ["paper.example,1.23457E+11,10", /rounded/],
    ["paper.example,B-5,10", /Line 9 has/],
    ["paper.example,b5,11", /Line 8 has/],
  ];
  expect((await previewImport(payouts, csv(HEADER, ...faults.map(([row]) => row)))).rows).toMatchObject(
    faults.map(([, note], index) => ({ line: index + 2, state: "bad", note: expect.stringMatching(note) })),
  );
  await expect(previewImport(payouts, csv("a,b", "1,2"))).rejects.toThrow(/No header row/);
  await expect(previewImport(payouts, csv(HEADER, 'a,"b,1'))).rejects.toThrow(/not valid CSV/);
  await expect(previewImport(payouts, csv(HEADER, ...Array(201).fill("a,b,1")))).rejects.toThrow(/takes 200/);
});

test("a new account is registered, and a file imported twice is paid once, under one passkey prompt", async () => {
  const { runtime, settle, transfers, account } = await payoutWorld({ env: { TRIPWIRE_RATE_LIMIT_PER_MIN: "2" } });
  const call = routeCaller(runtime, { headers: { origin: "http://localhost:8787" } });
  const create = (changes: object = {}) => call(board.postBeneficiary, { json: { ...NEW_ACCOUNT, ...changes } });
  expect((await create({ accountNumber: "DE89370400440532013001" })).body.issues).toMatchObject([
    { path: "accountNumber" },
  ]);
  expect((await create({ swiftCode: undefined })).body.issues).toMatchObject([{ path: "swiftCode" }]);
  const [{ body: made }, { body: again }] = [await create(), await create()];
  expect([again.id, account.books.list("beneficiary").length]).toEqual([made.id, 3]);
  const supplier = { payee: "mueller.example", name: "Müller", currency: "EUR", method: "SWIFT" };
  await call(board.postSupplier, { json: { ...supplier, beneficiaryId: made.id, transferReason: "goods_purchased" } });

  const body = csv(HEADER, "MULLER,M-1,10", "Müller,M-2,20", "Müller,M-3,30", "Müller,M-4,99999").toString();
  const json = { invoices: (await call(board.postImportPreview, { body })).body.invoices };
  const device = await enrol(call);
  async function importAll() {
    const { results } = (await withPasskey(call, device, board.postImport, { json })).body;
    await settle();
    return results.map(({ outcome }: { outcome: string }) => outcome).join();
  }
  const inDollars = { invoices: [{ ...json.invoices[0], currency: "USD" }] };
  expect((await withPasskey(call, device, board.postImport, { json: inDollars })).body.results).toMatchObject([
    { outcome: "failed", reason: expect.stringContaining("paid in EUR") },
  ]);
  expect(await importAll()).toBe("entered,entered,entered,blocked");
  expect(await importAll()).toBe("duplicate,duplicate,duplicate,blocked");
  expect((await call(board.postImportPreview, { body })).body.invoices).toMatchObject([{ reference: "M-4" }]);
  expect(transfers()).toMatchObject(Array(3).fill({ beneficiary_id: made.id, reason: "goods_purchased" }));
});

test("a row is not ready while the file says that another sum, or nothing, is owed", async () => {
  const { payouts } = await payoutWorld();
  const outcomeOf = (header: string, ...rows: string[]) =>
    previewImport(payouts, csv(`Supplier,Invoice,${header}`, ...rows.map((row) => `paper.example,A-1,${row}`))).then(
      ({ totals, rows }) => totals[0] ?? rows[0]?.state,
      () => "refused",
    );
  const cases: [outcome: string, header: string, ...rows: string[]][] = [
    ["bad", "Amount", "100", "-10"],
    ["bad", "Amount,Description", "50,Paper", "50,Ink"],
    ["bad", "Amount", "100", "1.250"],
    ["bad", "Amount,Status", "100,Open", "100,Paid"],
    ["bad", "Total,Status", "100,Partially paid"],
    ["bad", "Total,Status", "100,On hold"],
    ["skipped", "Total,Payment status", "100,Paid in full"],
    ["bad", "Total,Status,Payment status", "100,Approved,Partially paid"],
    ["bad", "Total,Amount paid", "100,40.00"],
    ["bad", "Total,Paid?", "100,Yes"],
    ["bad", "Total,Balance", "100,0.00"],
    ["bad", "Total,Type", "100,Credit Note"],
    ["bad", "Amount (EUR),Currency", "100,USD"],
    ["bad", "Amount (€)", "100"],
    ["refused", "Amount (cents)", "10000"],
    ["refused", "Total (excl. VAT)", "100"],
    ["$120.00", "Total (net),Total (incl. VAT)", "100,120"],
    ["$60.00", "Total,Paid,Amount due,Status", "100,40,60,Partially paid"],
    ["$100.00", "Amount ($),Paid,Balance,Status,Type", '100,"0,00",100.00,Awaiting Payment,Bill'],
  ];
  const outcomes = await Promise.all(cases.map(async ([, ...file]) => [await outcomeOf(...file), ...file]));
  expect(outcomes).toEqual(cases);
});

test("an invoice whose number was respelt is not paid again unasked, however much later", async () => {
  const { payouts, pay, clock, transfers } = await payoutWorld();
  const bill = (reference: string, amount: string) =>
    pay({ payee: "paper.example", amountUsd: amount, invoice: { reference, amount, currency: "USD" } });
  await bill("INV-0042", "100");
  await bill("INV-00-42", "740");
  expect((await bill("INV004-2", "740")).steps[0]?.detail?.similar_invoice).toMatchObject({ reference: "INV-00-42" });

  clock.advance(60 * DAY);
  const file = csv(HEADER, "paper.example,42,100", "paper.example,PO-42,100");
  expect((await previewImport(payouts, file)).rows).toMatchObject([
    { state: "bad", note: expect.stringContaining("INV-0042") },
    { state: "ready" },
  ]);
  expect((await bill("INV-42", "100")).steps[0]?.codes).toContain("similar_invoice");
  expect(transfers()).toHaveLength(1);
});
