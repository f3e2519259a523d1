import { expect, test } from "vitest";
import { centsToMicros, type Currency, decimalOf, exchange, formatMoney, isCurrency, parseMinor } from "./currency";

test.each<[string | number, Currency, number | undefined]>([
  ["25.00", "EUR", 2500],
  [12.5, "USD", 1250],
  [-13.37, "EUR", -1337],
  ["500", "JPY", 500],
  ["500.00", "JPY", 500],
  ["1.234", "KWD", 1234],
  ["1.005", "USD", undefined],
  ["500.5", "JPY", undefined],
  ["1e3", "USD", undefined],
  ["", "USD", undefined],
  [" 7.5 ", "GBP", 750],
  ["-0.00", "USD", 0],
])("%s %s is %s minor units", (amount, currency, minor) => expect(parseMinor(amount, currency)).toBe(minor));

test.each<[number, Currency, string]>([
  [102_500, "EUR", "€1,025.00"],
  [-5, "USD", "-$0.05"],
  [0, "GBP", "£0.00"],
  [1_234_567, "JPY", "JPY 1,234,567"],
  [1_234_567, "KWD", "KWD 1,234.567"],
])("%i %s reads %s", (minor, currency, text) => expect(formatMoney({ minor, currency })).toBe(text));

test.each<[number, Currency, Currency, string, number, number]>([
  [2674, "EUR", "USD", "EURUSD", 1.133674, 3031],
  [3031, "USD", "EUR", "EURUSD", 1.133674, 2674],
  [1000, "JPY", "USD", "USDJPY", 160, 625],
  [1, "EUR", "USD", "EURUSD", 1.5, 2],
])("%i %s into %s at %s %f is %i", (minor, currency, into, pair, rate, expected) =>
  expect(exchange({ minor, currency }, into, { pair, rate }).minor).toBe(expected),
);

test("a rate for another pair is not used", () => {
  expect(() => exchange({ minor: 1, currency: "GBP" }, "USD", { pair: "EURUSD", rate: 1.1 })).toThrow("EURUSD");
});

test.each<[number, Currency, string]>([
  [102_500, "EUR", "1025.00"],
  [-5, "USD", "-0.05"],
  [0, "KWD", "0.000"],
  [500, "JPY", "500"],
])("%i %s is sent to a bank as %s", (minor, currency, text) => expect(decimalOf({ minor, currency })).toBe(text));

test("only a listed code is a currency", () => {
  expect(["EUR", "eur", "XXX", "constructor"].map(isCurrency)).toEqual([true, false, false, false]);
});

test("a cent is ten thousand micro-dollars", () => expect(centsToMicros(250)).toBe(2_500_000));
