import fc from "fast-check";
import { expect, test } from "vitest";
import { parseJsonBody, readBody } from "./body";

const nested = (depth: number) => "[".repeat(depth) + "]".repeat(depth);
const text = '{"payee":"café.example"}';

test.each([
  ["UTF-8", Buffer.from(text)],
  ["UTF-8 with a mark", Buffer.from(`\ufeff${text}\r\n`)],
  ["UTF-16", Buffer.from(`\ufeff${text}`, "utf16le")],
  ["big-endian UTF-16", Buffer.from(`\ufeff${text}`, "utf16le").swap16()],
])("a body in %s reads the same", (_name, bytes) => {
  expect(parseJsonBody(bytes)).toEqual({ payee: "café.example" });
});

test("a body in a legacy code page is refused, not garbled", () => {
  expect(() => parseJsonBody(Buffer.from(text, "latin1"))).toThrow("is not UTF-8");
});

test.each([
  ['{"a":1,}', "not valid JSON"],
  ["payee=a.example", "not valid JSON"],
  ['{"amountUsd":1,"amountUsd":900}', '"amountUsd" twice'],
  ['{"a":1,"\\u0061" :2}', '"a" twice'],
  ['{"x":[{"a":{"b":1},"a":2}]}', '"a" twice'],
  ['{"body":{"__proto__":{}}}', "__proto__"],
  ['{"\\u005f_proto__":1}', "__proto__"],
  [nested(33), "more than 32 levels"],
  [nested(30_000), "more than 32 levels"],
])("refusal %# names its cause", (body, cause) => {
  expect(() => parseJsonBody(Buffer.from(body))).toThrow(cause);
});

test.each([nested(32), '[{"a":1},{"a":2}]', '{"a":{"a":"a"}}', '{"a":"\\":{[\\\\","b":"__proto__"}'])(
  "%s is taken",
  (body) => {
    expect(parseJsonBody(Buffer.from(body))).toEqual(JSON.parse(body));
  },
);

test("whatever JSON.stringify writes is read back", () => {
  const values = fc.jsonValue({ maxDepth: 8, stringUnit: "binary-ascii" }).map((value) => JSON.stringify(value));
  const readsBack = fc.property(values, (json) => {
    fc.pre(!json.includes("__proto__"));
    expect(parseJsonBody(Buffer.from(json))).toEqual(JSON.parse(json));
  });
  fc.assert(readsBack, { seed: 1, numRuns: 500 });
});

function streamed(pull: (controller: ReadableStreamDefaultController) => void): Request {
  const init = { method: "POST", body: new ReadableStream({ pull }), duplex: "half" };
  return new Request("http://localhost/", init);
}

test("a body is refused as soon as it passes the limit, without waiting for its end", async () => {
  let chunks = 0;
  const unfinished = streamed((controller) => void (chunks++ < 5 && controller.enqueue(new Uint8Array(1024))));
  await expect(readBody(unfinished, 4096)).rejects.toMatchObject({ code: "too_large" });
});

test("a body that is cut off is the sender's fault", async () => {
  const broken = streamed((controller) => controller.error(new Error("aborted")));
  await expect(readBody(broken, 4096)).rejects.toMatchObject({ code: "invalid_request" });
});
