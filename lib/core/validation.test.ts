import { expect, test } from "vitest";
import { z } from "zod";
import type { TripwireError } from "./errors";
import { optional, parseInput, strictObject } from "./validation";

const order = () =>
  strictObject({ payee: z.string("must be text"), note: optional(z.string()), terms: strictObject({}).optional() });

function refusal(input: unknown, schema: z.ZodType = order()): TripwireError {
  try {
    parseInput(schema, input, "The order");
  } catch (error) {
    return error as TripwireError;
  }
  throw new Error("The input was accepted.");
}

test("null in an optional field means absent", () => {
  expect(parseInput(order(), { payee: "a", note: null }, "The order")).toEqual({ payee: "a" });
  expect(parseInput(order(), { payee: "a", note: "" }, "The order")).toEqual({ payee: "a", note: "" });
});

test("a refusal names every fault, in words and as a list", () => {
  expect(refusal({ payee: 1, nots: "x" })).toMatchObject({
    code: "invalid_request",
    message: 'The order is not valid. payee: must be text; nots: unknown field "nots"; did you mean "note"?',
    extras: { issues: [{ path: "payee", message: "must be text" }, { path: "nots" }] },
  });
});

test("a fault in the whole input has no path", () => {
  expect(refusal([]).message).toMatch(/^The order is not valid\. Invalid input: expected object/);
});

test("a missing field is called required, and a wrong one is not", () => {
  const schema = z.object({ count: z.number() });
  expect(refusal({}, schema).extras.issues).toEqual([{ path: "count", message: "is required" }]);
  expect(refusal({ count: "1" }, schema).message).toContain("expected number");
});

test("a missing value that fails a check of its own is not called required", () => {
  expect(
    refusal(
      undefined,
      z.custom(() => false),
    ).message,
  ).not.toContain("is required");
});

test("where no field is allowed, the advice is to remove it", () => {
  expect(refusal({ payee: "a", terms: { x: 1, y: 2 } }).extras.issues).toEqual([
    { path: "terms.x", message: 'unknown field "x"; remove it unknown field "y"; remove it' },
  ]);
});

test("a refusal stays short however bad the input is", () => {
  const strangers = Object.fromEntries([..."abcdefg"].map((key) => [key, 1]));
  expect(refusal({ payee: "a", ...strangers }).message.match(/unknown field/g)).toHaveLength(5);
  expect(refusal({ payee: "a", ["k".repeat(99)]: 1 }).message).toContain(`field "${"k".repeat(60)}";`);
  expect(refusal(Array(30).fill(1), z.array(z.string())).extras.issues).toHaveLength(20);
});
