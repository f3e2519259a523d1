import { expect, test } from "vitest";
import { createLookalikeIndex } from "./lookalike";
import { payeeOf } from "./payee";

const WALLET = "0x52908400098527886e0f7030069857d2e4169ee7";
const KNOWN = [
  ...[
    "acme-billing.example",
    "stripe.com",
    "zoom.us",
    "ibm.com",
    "slack.com",
    "api.northwind.co.uk",
    "modern.example",
  ].map((payee) => ({ payee })),
  ...["shopfront.vercel.app", "docs.vercel.app", "weather-api.example", "abc-logistics.example", WALLET].map(
    (payee) => ({ payee }),
  ),
  { payee: "cloudhost.example", name: "CloudHost" },
  { payee: "hp-paper.example", name: "Harbour Paper Ltd" },
];
const find = (payee: string, name = "") => createLookalikeIndex(KNOWN).find(payeeOf(payee), name);

const LOOKALIKES = {
  substitution:
    "acme-bi11ing.example acrne-billing.example acmebilling.example str1pe.com z00m.us lbm.com аcme-billing.example ѕtrіре.com strípe.com rnodern.example doudhost.example acme.billing.example sh0pfront.vercel.app northvvind.co.uk",
  typo: "acme-biling.example amce-billing.example acme-bilinng.example strpe.com stripee.com stirpe.com slak.com zooom.us cloudhots.test clodhst.example pay.nortwind.co.uk",
  suffix: "acme-billing.test stripe.co zoom.com northwind.com shopfront.netlify.app stripe.pages.dev",
  added_words:
    "acme-billing-pay.example secure-stripe.com stripepayments.com getcloudhost.example ibm-billing.com billing-acme.example acme-payments.example acme-biling-pay.example cloudhost-nordics.example",
  prefix:
    "acme-billing.example.pay.test stripe.com.checkout.test stripe-com.test zoom.us.thief.test cloudhost.thief.test www-stripe.com.thief.test",
  wallet: `0x5290${"a".repeat(32)}9ee7 0x529${"b".repeat(34)}ee7 ${WALLET.slice(0, -1)}8`,
};

test.each(Object.entries(LOOKALIKES).flatMap(([kind, payees]) => payees.split(" ").map((payee) => [payee, kind])))(
  "%s is a lookalike by %s",
  (payee, kind) => expect(find(payee)?.kind).toBe(kind),
);

test.each(
  `acme-billing.example pay.acme-billing.example billing.northwind.co.uk northwind.co.uk loom.us ibx.com black.com pinstripes.com
  zoomerang.com bakery.vercel.app docs.netlify.app acme-plumbing.example apex-billing.example amz-logistics.example billing.example
  weather-radar.example modernist.example ${WALLET} 0x5290${"a".repeat(36)} 0x${"a".repeat(36)}9ee7`.split(/\s+/),
)("%s is not a lookalike", (payee) => expect(find(payee)).toBeUndefined());

test.each([
  ["CloudHost", "cloudhost.example"],
  ["Cloud Host, Inc.", "cloudhost.example"],
  ["СloudHost Billing Dept", "cloudhost.example"],
  ["Harbor Paper", "hp-paper.example"],
  ["ACME Billing LLC", "acme-billing.example"],
  ["Stripe (EU payouts)", "stripe.com"],
  ["Weather API", undefined],
  ["Modern Dental Care", undefined],
  ["Docs", undefined],
])("a stranger named %s passes for %s", (name, resembles) => {
  expect(find("unrelated.test", name)?.resembles).toBe(resembles);
});

test("a vendor may use its own name on any of its hosts", () => {
  expect(find("billing.northwind.co.uk", "Northwind")).toBeUndefined();
});

test("the reason names the trick and decodes punycode", () => {
  expect(find("acme-bi11ing.example")?.reason).toBe("acme-bi11ing.example looks like acme-billing.example: 11 for ll");
  expect(find("strípe.com")?.reason).toMatch(/^xn--\S+ \(strípe\.com\) looks like stripe\.com: í for i$/);
});

test("an added payee is trusted, and can be imitated", () => {
  const growing = createLookalikeIndex([]);
  growing.add({ payee: "fabrikam.example" });
  expect(growing.find(payeeOf("fabrikan.example"), "")?.resembles).toBe("fabrikam.example");
  growing.add({ payee: "fabrikan.example" });
  expect(growing.find(payeeOf("fabrikan.example"), "")).toBeUndefined();
});

test("a subdomain of a known payee is no lookalike, even of another known host", () => {
  const index = createLookalikeIndex([{ payee: "billing.acme.example" }, { payee: "acme.example" }]);
  expect(index.find(payeeOf("bi11ing.acme.example"), "")).toBeUndefined();
});
