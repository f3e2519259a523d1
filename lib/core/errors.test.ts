import { expect, test } from "vitest";
import { isTripwireError, messageOf, TripwireError } from "./errors";

test("a refusal keeps its code, its extras and its cause", () => {
  const cause = new Error("busy");
  const error = new TripwireError("rate_limited", "Slow down.", { retryAfterSeconds: 3, cause });
  expect(error).toMatchObject({ code: "rate_limited", message: "Slow down.", extras: { retryAfterSeconds: 3 } });
  expect(error.cause).toBe(cause);
  expect(isTripwireError(error)).toBe(true);
});

test.each([
  ["a refusal", new TripwireError("stale", "Read it again."), true],
  ["one from another copy of the module", Object.assign(new Error("x"), { name: "TripwireError" }), true],
  ["another error", new RangeError("x"), false],
  ["outside data that claims the name", { name: "TripwireError" }, false],
  ["null", null, false],
])("%s is safe to show, or not", (_, error, safe) => expect(isTripwireError(error)).toBe(safe));

test.each([
  [
    "the innermost cause",
    new Error("params: secret", { cause: new Error("mid", { cause: new Error("full") }) }),
    "full",
  ],
  [
    "a refusal's own words",
    new TripwireError("unavailable", "Try later.", { cause: new Error("secret") }),
    "Try later.",
  ],
  ["the error, when its cause is no error", new Error("outer", { cause: "text" }), "outer"],
  ["a thrown value as text", 404, "404"],
])("the message is %s", (_, error, message) => expect(messageOf(error)).toBe(message));
