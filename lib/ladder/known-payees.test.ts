import { expect, test } from "vitest";
import { payeeOf } from "@/lib/screening/payee";
import { KnownPayees } from "./known-payees";

test("the most specific entry covers a payee, and a subdomain's does not cover its parent", () => {
  const known = new KnownPayees([
    { payee: "acme.example" },
    { payee: "api.acme.example" },
    { payee: "eu.other.example" },
  ]);
  const entries = ["v2.api.acme.example", "shop.acme.example", "other.example"].map(
    (id) => known.entryFor(payeeOf(id))?.payee,
  );
  expect(entries).toEqual(["api.acme.example", "acme.example", undefined]);
});

test("a payee listed twice keeps what both entries say", () => {
  const known = new KnownPayees([
    { payee: "acme.example", metered: true },
    { payee: "acme.example", name: "Acme" },
  ]);
  expect(known.entryFor(payeeOf("acme.example"))).toEqual({ payee: "acme.example", metered: true, name: "Acme" });
  expect(known.names()).toEqual(["acme.example"]);
});

test("a payee added after the first search can be imitated too", () => {
  const known = new KnownPayees();
  expect([known.names(), known.lookalikeOf(payeeOf("fabr1kam.example"), "")]).toEqual([[], undefined]);
  known.add({ payee: "fabrikam.example" });
  expect(known.lookalikeOf(payeeOf("fabr1kam.example"), "")?.resembles).toBe("fabrikam.example");
});

test("a removed payee is neither trusted nor imitated", () => {
  const known = new KnownPayees([{ payee: "fabrikam.example" }]);
  expect(known.lookalikeOf(payeeOf("fabr1kam.example"), "")).toBeDefined();
  known.remove("fabrikam.example");
  expect([known.names(), known.lookalikeOf(payeeOf("fabr1kam.example"), "")]).toEqual([[], undefined]);
});
