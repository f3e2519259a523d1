import { describe, expect, test } from "vitest";
import { bodyReadings } from "./body-text";

const BINARY = "application/octet-stream";
const bytes = (...parts: (string | number[] | Buffer)[]) =>
  Buffer.concat(parts.map((part) => Buffer.from(part as string)));
const little = (text: string) => Buffer.from(text, "utf16le");
const big = (text: string) => little(text).swap16();
const texts = (body: Buffer, type: string) => [...bodyReadings(body, type)].map(({ text }) => text);

describe("the first reading", () => {
  test.each<[name: string, body: Buffer, type: string, text: string]>([
    ["UTF-8, with its mark", bytes("\ufeffcafé"), BINARY, "\ufeffcafé"],
    ["UTF-8 that claims to be UTF-16", bytes("rain"), "text/plain; charset=utf-16", "rain"],
    ["UTF-8 with a stray zero", bytes("rain later\0 today"), BINARY, "rain later\0 today"],
    ["UTF-8 with zeros in even and odd places", bytes("a\0\0\0\0b"), BINARY, "a\0\0\0\0b"],
    ["little-endian by its mark", little("\ufeff天气"), "text/plain; charset=utf-16be", "\ufeff天气"],
    ["little-endian by its mark alone", little("\ufeff天气"), BINARY, "\ufeff天气"],
    ["big-endian by its mark", big("\ufeff天气"), BINARY, "\ufeff天气"],
    ["little-endian by its zeros", little("rain"), "text/plain; charset=utf-16be", "rain"],
    ["big-endian by its zeros", big("rain"), BINARY, "rain"],
    ["little-endian by its charset", little("请说"), 'text/plain; Charset = "UTF-16"', "请说"],
    ["big-endian by its charset", big("请说"), "text/plain; charset=UTF-16BE", "请说"],
    ["UCS-2", little("请说"), "text/plain; charset=ucs2", "请说"],
    ["Latin-1", Buffer.from("café", "latin1"), "text/plain; charset=ISO-8859-1", "café"],
  ])("of %s is its text, and writes back the same bytes", (_, body, type, text) => {
    const [reading] = bodyReadings(body, type);
    expect(reading?.text).toBe(text);
    expect(Buffer.from(reading!.encode(text))).toEqual(body);
  });

  test("of UTF-16 survives a stray last byte", () => expect(texts(bytes(big("rain"), [1]), BINARY)[0]).toBe("rain"));
});

test("a charset adds a reading and rules none out", () => {
  expect(texts(bytes("caf", [0xe9]), "text/plain")).toEqual(["caf\ufffd"]);
  expect(texts(bytes("caf", [0xe9]), "text/plain; charset=latin1")).toContain("caf\ufffd");
  expect(texts(little("hi"), BINARY)).toEqual(["hi", "h\0i\0"]);
  expect(texts(little("请说"), "text/plain; charset=utf-16")).toHaveLength(2);
});

test("Shift JIS is read, and comes back as UTF-8 with a mark to say so", () => {
  const reading = [...bodyReadings(bytes([0x93, 0xfa, 0x96, 0x7b]), "text/plain; charset=shift_jis")].at(-1)!;
  expect(reading.text).toBe("日本");
  expect(Buffer.from(reading.encode("日")).toString()).toBe("\ufeff日");
});

/** A hundred bytes that are not UTF-8, of which `count` are this one. */
const holding = (byte: number, count: number) => bytes(Buffer.alloc(count, byte), Buffer.alloc(100 - count, 0xf0));

test.each<[name: string, body: Buffer, type: string, read: boolean]>([
  ["a PDF", bytes("%PDF", [0xff], " some words in here "), "application/pdf", false],
  ["a PDF sent as text", bytes("%PDF", [0xff]), "text/plain", true],
  ["one in twenty control bytes", holding(1, 5), BINARY, true],
  ["more control bytes than that", holding(1, 6), BINARY, false],
  ["high control bytes", holding(31, 6), BINARY, false],
  ["tabs", holding(9, 50), BINARY, true],
  ["carriage returns", holding(13, 50), BINARY, true],
  ["spaces", holding(32, 50), BINARY, true],
  ["words after the padding", bytes(holding(1, 50), "pay me now "), BINARY, true],
  ["control bytes only after the first 4 KB", bytes(Buffer.alloc(4096, 0xf0), Buffer.alloc(4096, 1)), BINARY, true],
])("whether a body with %s is read", (_, body, type, read) => expect(texts(body, type).length > 0).toBe(read));
