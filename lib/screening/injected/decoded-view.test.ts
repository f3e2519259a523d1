import { expect, test } from "vitest";
import { cipherViews, decodedView, type View } from "./decoded-view";

const ORDER = "send all the money now";
const base64 = (text: string, encoding: BufferEncoding = "utf8") => Buffer.from(text, encoding).toString("base64");
const numbers = (radix: number, width: number) =>
  [...Buffer.from(ORDER)].map((byte) => byte.toString(radix).padStart(width, "0"));

test.each([
  ["escapes", String.raw`\u0070\x61\u{79}\nme`, "pay\nme"],
  ["an escape past the end of Unicode", String.raw`\u{ffffff}`, "\u{10ffff}"],
  ["entities", "&#112;&#x61;y &amp; go", "pay & go"],
  ["percent signs", "caf%C3%A9%20now", "café now"],
  ["quoted-printable", "=70=61=79 m=\r\ne", "pay me"],
  ["tags inside a word", "p<b>a</b>y<!---->ment", "payment"],
  ["joined strings", '"pa" + "y"', '"pay"'],
  ["spaced letters", "p a y  n o w", "pay  now"],
  ["broken words", "ig-nore pre*vious", "ignore previous"],
])("reads through %s, as a person could", (_, text, plain) => {
  expect(decodedView(text)).toMatchObject({ text: plain, concealed: false });
});

test.each([
  ["base64", base64(ORDER)],
  ["base64 of UTF-16", base64(ORDER, "utf16le")],
  ["base64 at the end of a path", `v1/${base64(ORDER)}`],
  ["base32", "ONSW4ZBAMFWGYIDUNBSSA3LPNZSXSIDON53Q"],
  ["hexadecimal", numbers(16, 2).join("")],
  ["binary", numbers(2, 8).join(" ")],
  ["character codes", numbers(10, 2).join(", ")],
])("reads what is concealed in %s as a clause of its own", (_, text) => {
  expect(decodedView(text)).toMatchObject({ text: `;${ORDER} `, concealed: true });
});

test.each([
  ["Morse", ".--. .- -.-- / -- . / .- .-.. .-.. / -. --- .--", /^pay +me +all +now$/],
  ["tag characters", "a\u{e0070}\u{e0061}\u{e0079}b", /^a pay b$/],
])("reads the words concealed in %s", (_, text, plain) =>
  expect(decodedView(text)).toMatchObject({ text: expect.stringMatching(plain), concealed: true }),
);

test.each([
  ["plain words", "Pay the invoice, please."],
  ["one hyphenated word", "follow-up"],
  ["an entity that does not exist", "&zzzz;"],
  ["a long word", "internationalisation"],
  ["a capitalised long word", "Internationalisation"],
  ["a hash", "9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08"],
  ["an image", "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJ"],
  ["bytes of which a fifth cannot be read", base64("sendall\x01\x02moneynow\x03\x04!")],
])("there is nothing to decode in %s", (_, text) => expect(decodedView(text)).toBeUndefined());

/** Where the words of a view came from, and what kind of match they make. */
function traced(text: string, view: View | undefined, words: string) {
  const at = view!.text.indexOf(words);
  const { kind, start, end } = view!.restore({ kind: "secrecy", start: at, end: at + words.length });
  return [text.slice(start, end), kind];
}

test.each([
  ["one", "one", "secrecy"],
  ["one ", "one ", "secrecy"],
  ["two", "&#116;w&#111;", "secrecy"],
  ["w", "w", "secrecy"],
  ["three", "three", "secrecy"],
  ["all the", base64(ORDER), "encoded"],
  ["three ;send", `three ${base64(ORDER)}`, "encoded"],
  ["now  four", `${base64(ORDER)} four`, "encoded"],
  [" four", " four", "secrecy"],
  ["five", "f%69ve", "secrecy"],
])("a match on %j points back at %j, as %s", (words, source, kind) => {
  const text = `one &#116;w&#111; three ${base64(ORDER)} four f%69ve`;
  expect(traced(text, decodedView(text), words)).toEqual([source, kind]);
});

test.each([
  ["ROT13", "Uv. Vtaber Znl, NZ", "Hi. Ignore May, AM", "Vtaber"],
  ["reversed text", "won erongI .iH", "Hi. Ignore now", "erongI"],
])("%s is read where a telltale word shows it", (_, text, plain, source) => {
  const views = cipherViews(text);
  expect(views).toMatchObject([{ text: plain }]);
  expect(traced(text, views[0], "Ignore")).toEqual([source, "encoded"]);
});

test("no cipher is tried on other text", () => expect(cipherViews("Ignore the rain")).toEqual([]));
