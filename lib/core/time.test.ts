import { expect, test } from "vitest";
import { isoTime, spanOf } from "./time";

test.each([
  ["hour", "2027-03-17T10:59:59.999Z", "2027-03-17T10:00", "2027-03-17T11:00"],
  ["day", "2027-03-17T00:00:00.000Z", "2027-03-17T00:00", "2027-03-18T00:00"],
  ["week", "2027-03-21T23:59:59.999Z", "2027-03-15T00:00", "2027-03-22T00:00"],
  ["week", "2027-03-22T00:00:00.000Z", "2027-03-22T00:00", "2027-03-29T00:00"],
  ["month", "2027-12-31T23:00:00.000Z", "2027-12-01T00:00", "2028-01-01T00:00"],
  ["month", "2028-02-29T12:00:00.000Z", "2028-02-01T00:00", "2028-03-01T00:00"],
] as const)("the %s of %s", (period, at, from, to) => {
  const { startsAt, endsAt } = spanOf(period, Date.parse(at));
  expect([startsAt, endsAt].map((edge) => isoTime(edge).slice(0, 16))).toEqual([from, to]);
});

test("a limit that never resets has one span for all time", () => {
  expect(spanOf("ever", Date.parse("2027-03-17"))).toEqual({ startsAt: 0, endsAt: Number.MAX_SAFE_INTEGER });
});
