import { expect, test } from "vitest";
import { canonicalJson, fingerprintOf, sha256 } from "./json";

test.each([
  [{ b: 1, c: 2, a: { z: null, y: "é" } }, '{"a":{"y":"é","z":null},"b":1,"c":2}'],
  [{ a: undefined, b: false }, '{"b":false}'],
  [{ 'a"': 1, B: 2 }, '{"B":2,"a\\"":1}'],
  [[2, 1, { b: 1, a: 2 }], '[2,1,{"a":2,"b":1}]'],
  [{ list: [undefined] }, '{"list":[null]}'],
  ["text", '"text"'],
])("%j is written as %s", (value, text) => expect(canonicalJson(value)).toBe(text));

test("the digest is SHA-256 in hexadecimal", () => {
  expect(sha256("abc")).toBe("ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
});

test("a fingerprint follows the values and not the order of keys", () => {
  expect(fingerprintOf({ a: 1, b: 2 })).toBe(fingerprintOf({ b: 2, a: 1 }));
  expect(fingerprintOf({ a: 1, b: 2 })).not.toBe(fingerprintOf({ a: 2, b: 1 }));
});
