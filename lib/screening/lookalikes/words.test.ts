import { expect, test } from "vitest";
import { blurred, brandOf, isFiller, isPadding, skeleton, wordsOf } from "./words";

test.each([
  ["cloud", "doud"],
  ["manner", "nanner"],
  ["quota", "guota"],
  ["6rid", "grid"],
  ["vault", "uavlt"],
])("at a glance %s passes for %s", (one, other) => expect(blurred(skeleton(one))).toBe(blurred(skeleton(other))));

test("words are split at anything but letters and digits", () => {
  expect(wordsOf(" Café--No.9! ")).toEqual(["cafe", "no", "9"]);
});

test.each([
  ["billing", true],
  ["b1lling", true],
  ["2027", true],
  ["v2", true],
  ["k9", false],
  ["66x", false],
  ["plumbing", false],
])("whether %s is a filler", (word, filler) => expect(isFiller(word)).toBe(filler));

test.each([
  ["", true],
  ["securepay", true],
  ["myus", true],
  ["internationalpay", true],
  ["mysecurepay", true],
  ["mysecurepayhub", false],
  ["secureplumbing", false],
  ["plumbingpay", false],
])("whether %j is padding", (text, padding) => expect(isPadding(skeleton(text))).toBe(padding));

test.each([
  ["acme billing", "acme"],
  ["peak cloud pay", "cloudpeak"],
  ["weather data", "dataweather"],
  ["abc billing", undefined],
  ["weather pay", undefined],
])("the brand of %s is %s", (name, brand) => expect(brandOf(name.split(" "))).toBe(brand));
