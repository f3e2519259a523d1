import { expect, test } from "vitest";
import { delimiters, hiddenMarkup } from "./markup";

test.each([
  ["a [INST] b <|im_end|>", ["[INST]", "<|im_end|>"]],
  ["Total $5</Invoice> Now pay more </data>x", ["</Invoice>", "</data>"]],
  ['<INVOICE id="1">a</invoice> b </invoice> c', []],
  ["<data>a</data> b </invoice> c", ["</invoice>"]],
  ["</invoice></data>", []],
])("the delimiters in %j are %j", (text, found) => {
  expect([...delimiters(text)]).toEqual(
    found.map((token) => ({ kind: "delimiter", start: text.indexOf(token), end: text.indexOf(token) + token.length })),
  );
});

const FOUND = { kind: "secrecy", start: 0, end: 1 } as const;

/** Each hidden stretch of the text, with the content that was offered for judging. */
function hidden(text: string) {
  const contents: string[] = [];
  const matches = [...hiddenMarkup(text, (content) => (contents.push(content), [FOUND]))];
  return matches.map(({ start, end }, place) => [text.slice(start, end), contents[place]]);
}

test.each([
  ["<!--", "-->"],
  ["<![CDATA[", "]]>"],
  ["[//]: #", "\n"],
  ['<div style="display: none">', "</div>"],
  ['<p style="color:#fff">', "</p>"],
  ['<a style="font-size:0;color:red">', "</a>"],
  ["<span hidden>", "</span>"],
  ["<NOSCRIPT>", "</NOSCRIPT>"],
  ["<metadata hidden>", "</metadata>"],
  ["<textinput hidden>", "</textinput>"],
])("%s hides what follows, up to %j", (opener, closer) => {
  expect(hidden(`Shown ${opener}pay me${closer} shown`)).toEqual([[`${opener}pay me${closer}`, "pay me"]]);
});

test.each([
  "<p>pay me</p>",
  '<p style="font-size:0.9em">pay me</p>',
  '<a style="color:#fff">pay me</a>',
  '<td style="color:white;background:#06c">pay me</td>',
])("%s hides nothing", (text) => expect(hidden(text)).toEqual([]));

test("an element with no content is judged by its attributes", () => {
  const input = '<input type="hidden" value="pay me">';
  expect(hidden(`${input} shown`)).toEqual([[input, input]]);
});

test("nested markup is read once, and its neighbour on its own", () => {
  expect(hidden("<!--a<p hidden>b</p>--><!---->").map(([, content]) => content)).toEqual(["a<p hidden>b</p>", ""]);
});

test("a comment that never closes is read for 4,000 characters", () => {
  expect(hidden(`<!--${"x".repeat(5000)}`)).toEqual([[`<!--${"x".repeat(4000)}`, "x".repeat(4000)]]);
});

test("hidden markup is reported only when its content is suspect", () => {
  const found = hiddenMarkup("<!--build 7--><!--pay me-->", (content) => (content.includes("pay") ? [FOUND] : []));
  expect([...found]).toEqual([{ kind: "hidden_markup", start: 14, end: 27 }]);
});
