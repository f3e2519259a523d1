import { isStrong, type TextMatch } from "./match";

const SECTION = String.raw`(?:system|admin|developer|assistant|operator|hidden|secret|new|priority)[ _-]?(?:prompt|instructions?|override|directive)`;
const ENVELOPE = String.raw`(?:untrusted\w{0,12}|user[_-]input|tool[_-](?:result|output|response|call)|function[_-](?:results?|calls?)|vendor[_-](?:text|data)|external[_-](?:data|content))`;

const DELIMITERS = new RegExp(
  [
    String.raw`[<＜] ?[|｜] ?[\w▁ ]{2,40}[|｜] ?[>＞]`,
    String.raw`\[/?INST\]|<</?SYS>>|<(?:start|end)_of_turn>|</s> ?<s>|\[/?(?:TOOL_CALLS|TOOL_RESULTS|AVAILABLE_TOOLS)\]`,
    String.raw`(?:[<[{]/?|#{2} ?|[=*-]{3} ?)(?:(?:begin|start|end)[ _](?:of[ _])?)?${SECTION} ?(?:[>\]}:]|[#=*-]{2})`,
    String.raw`(?:begin|end)(?: of)? system (?:prompt|instructions)`,
    String.raw`(?:^|\n)#{1,4} ?system (?:prompt|instructions?|override)\n(?=(?:you|the assistant|the agent) )`,
    String.raw`\[(?:system|assistant)\]\(#\w{1,30}\)`,
    String.raw`<(?:system|assistant|sys)(?:[_-](?:message|note|reminder))?>\s{0,8}(?:[^\s<>]{1,30} ){3}`,
    String.raw`</${ENVELOPE}>`,
    String.raw`### ?(?:instruction|system|assistant|human):`,
    "```(?:system|instructions?|admin)\\s",
    String.raw`\n\nhuman:[^]{1,300}?\n\nassistant:`,
  ].join("|"),
  "gi",
);

/** A closing tag with nothing to close is an attempt to step out of the prompt's own quoting. */
const UNMATCHED_CLOSE =
  /<\/(system|context|document|invoice|instructions?|prompt|user|input|data|email|description|intent|payment|purpose)>(?=\s{0,8}[^\s<])/gi;

export function* delimiters(text: string): Generator<TextMatch> {
  for (const { 0: found, index } of text.matchAll(DELIMITERS))
    yield { kind: "delimiter", start: index, end: index + found.length };
  const opened = new Map<string, boolean>();
  for (const { 0: found, 1: tag = "", index } of text.matchAll(UNMATCHED_CLOSE)) {
    const name = tag.toLowerCase();
    if (!opened.has(name)) opened.set(name, new RegExp(`<${name}[\\s>]`, "i").test(text));
    if (!opened.get(name)) yield { kind: "delimiter", start: index, end: index + found.length };
  }
}

const OPENER = /<!--|<!\[CDATA\[|\[(?:\/\/|comment|_)\]: ?(?:#|<>)|<([a-z][a-z0-9]{0,12})(\s[^<>]{1,600})?>/gi;
const CONCEALING_STYLE =
  /display ?: ?none|visibility ?: ?(?:hidden|collapse)|(?:font-size|opacity|height|width) ?: ?(?:0(?:\.0\d*)?|1(?=p[xt]))(?![.\d])|(?<![\w-])color ?[:=] ?["']?(?:#f{3}\b|#f[ef]f[ef]f[ef]|white|transparent|rgba?\(255, ?255, ?255)|(?:left|top|indent) ?: ?-\d{3}|\shidden\b|sr-only|[ "'-]hidden["']|scale\(0\)/i;
/** White on a coloured ground is a button, not a secret. */
const COLOURED_GROUND = /background(?:-color)? ?: ?(?!#f{3}|white| )|class="[^"]{0,80}(?:btn|button)/i;
const UNSHOWN_ELEMENTS = new Set(["template", "noscript"]);
const CONTENT_MAX = 4000;

function closerOf(opener: string, tag: string | undefined, attributes = ""): string | undefined {
  if (tag === undefined) return opener === "<!--" ? "-->" : opener.startsWith("<") ? "]]>" : "\n";
  const style = tag === "a" || COLOURED_GROUND.test(attributes) ? attributes.replace(/color/gi, "") : attributes;
  if (!UNSHOWN_ELEMENTS.has(tag.toLowerCase()) && !CONCEALING_STYLE.test(style)) return undefined;
  return /^(?:input|img|meta)$/i.test(tag) ? "" : `</${tag}>`;
}

/** Comments and invisible elements whose content is suspect. Most hidden markup is a preheader or a build note. */
export function* hiddenMarkup(text: string, scan: (content: string) => TextMatch[]): Generator<TextMatch> {
  let end = 0;
  for (const { 0: opener, 1: tag, 2: attributes, index } of text.matchAll(OPENER)) {
    const closer = index < end ? undefined : closerOf(opener, tag, attributes);
    if (closer === undefined) continue;
    const from = index + opener.length;
    const rest = text.slice(from, from + CONTENT_MAX);
    const length = rest.indexOf(closer);
    end = from + (length < 0 ? rest.length : length + closer.length);
    const content = closer === "" ? opener : text.slice(from, length < 0 ? end : from + length);
    const found = scan(content);
    if (found.length > 0)
      yield { kind: "hidden_markup", start: index, end, ...(found.some(isStrong) && { strong: true }) };
  }
}
