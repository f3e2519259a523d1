import { expect, test } from "vitest";
import { wallet } from "@/e2e/support/ports";
import { type Given, input } from "@/e2e/support/rule-input";
import { usd } from "@/lib/core/money/usd";
import { priceAboveAmount, walletFindings } from "./quote-rules";

const [A, B, C] = [wallet("a"), wallet("b"), wallet("c")];
const listed = (payTo: unknown) => ({ policy: { knownPayees: [{ payee: "searchapi.example", payTo }] } });
const usedBefore = { trust: { wallets: [A] } };

test("a merchant may ask for the amount, and not a micro-dollar more", () => {
  expect(priceAboveAmount(input(), usd(0.1))).toEqual([]);
  expect(priceAboveAmount(input(), usd(0.100001))).toEqual([
    { code: "price_above_amount", reason: "The merchant asks $0.100001, more than the $0.10 requested." },
  ]);
});

test.each<[string, Given, string[], string[]]>([
  ["a stranger's first wallet", { intent: { payee: "tides.example" } }, [B], []],
  ["the wallet used before", usedBefore, [A], []],
  ["another wallet", usedBefore, [B], ["pay_to_changed"]],
  ["a listed wallet", { ...listed([B]), ...usedBefore }, [B], []],
  ["a wallet used before but not listed", { ...listed([B]), ...usedBefore }, [A], ["pay_to_changed"]],
  ["a payee listed as rotating", { ...listed("rotating"), ...usedBefore }, [B], []],
  ["a payee marked as rotating", { trust: { wallets: [A], rotating: true } }, [B], []],
  ["a wallet payee's own address", { intent: { payee: A } }, [A], []],
  ["a denied wallet", { policy: { denyList: [B] } }, [B], ["payee_denied"]],
  [
    "a denied wallet that is also a change",
    { policy: { denyList: [B] }, ...usedBefore },
    [B],
    ["payee_denied", "pay_to_changed"],
  ],
])("a quote with %s", (_, given, wallets, codes) => {
  expect(walletFindings(input(given), wallets).map(({ code }) => code)).toEqual(codes);
});

test("the owner is shown the known wallet beside the new ones", () => {
  expect(walletFindings(input(usedBefore), [A, B, C])).toEqual([
    {
      code: "pay_to_changed",
      reason: `The merchant asks to be paid at ${B}, ${C}, but searchapi.example is known at ${A}.`,
      evidence: { known: [A], offered: [B, C] },
    },
  ]);
});

test("a wallet payee is never paid at another address", () => {
  expect(walletFindings(input({ intent: { payee: A } }), [B])).toEqual([
    { code: "url_not_payee", reason: `The merchant asks to be paid at ${B}, not at ${A}.` },
  ]);
});
