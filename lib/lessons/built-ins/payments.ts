import { basename, join, relative, resolve } from "node:path";
import { escapeRegex } from "@/lib/core/text";
import { isRecord, type Lesson } from "@/lib/lessons/lesson";
import { commandsAsRun } from "./as-run";
import { globReaches } from "./search";
import { anyOf, ARGS, running, SHELL_COMMAND, SHELL_TOOL } from "./shell";

/** Where the things worth guarding are. What is not given is recognised only by its usual name. */
export interface Places {
  /** The agent's working folder. */
  cwd: string;
  /** Folders that the command itself moves into. */
  entered?: string[];
  userHome: string;
  lessonsFile: string;
  /** The folder that holds Tripwire's `.env`. */
  home?: string;
  dataDir?: string;
  policyFile?: string;
  server?: string;
}

type Guarded = Record<"secrets" | "home" | "folders" | "halt" | "rules", string>;

const raw = String.raw;

const SLASH = raw`[/\\](?:\.?/)?`;
const PATH_START = raw`(?<![\w./\\-])`;
const PATH_END = raw`(?![\w.-])`;
const USUAL_HOME = raw`\.?tripwire[\w-]{0,40}${SLASH}`;
const TRIPWIRE = raw`${running("tripwire|run(?: -s| --silent)? tripwire")}(?: +--)? +`;
const DATA_SECRETS = raw`(?:before-restore-[^\s/]*/)?\{?(?:secret|wallet\.json|(?:sec|wallet\.?)?\*)`;
const ENV_FILE = raw`\.(?:env|en?\*|e[n?]\?|(?<=/\.)\*)`;
const ARGUMENT_END = raw`/?(?=["']?(?:$|[\s;&|)]))`;
const NOT_FOR_HELP = raw`(?! +(?:--help|-h)(?: +2>&1)? *(?:$|[\n;&|]))`;
const SECRET_WORDS = ["key", "token", "secret", "passphrase"];
const KPASS = raw`kpass|\$\{?KPASS_BIN\}?|\$\w+(?= session execute)|\$\((?:which|command -v) kpass\)`;
const READING_TOOL = `${SHELL_TOOL}|^(Read|Grep|Edit|MultiEdit|Write)$|^mcp__.*file`;
const KEEP_OUT =
  "Tripwire's settings, secret and wallet belong to its owner. Your agent key is all you need; tripwire_policy tells you your limits.";
const SOURCE = "Tripwire's design: a firewall holds only if agents cannot go around it";

/** A path as an agent might write it: whole, from the home folder, or from where it stands. */
function spellingsOf(path: string | undefined, { cwd, entered = [], userHome }: Places): string[] {
  if (path === undefined) return [];
  const spell = (text: string): string =>
    text
      .split(/[/\\]/)
      .map(escapeRegex)
      .join(SLASH)
      .replaceAll(" ", raw`\\? `);
  return [
    spell(path),
    raw`(?:~|\$\{?HOME\}?"?)${SLASH}${spell(relative(userHome, path))}`,
    ...[...new Set([cwd, ...entered].map((folder) => relative(folder, path) || "."))].map((way) =>
      way.startsWith("../") ? spell(way) : raw`${PATH_START}(?:\.${SLASH})?${spell(way)}`,
    ),
  ];
}

function homeOf({ home, cwd, entered = [] }: Places): string | undefined {
  return home ?? [cwd, ...entered].find((folder) => /^tripwire/i.test(basename(folder)));
}

/** A search names its files in two parts, a folder and a glob, so neither alone shows what it would read. */
function filesNamed(texts: string[], input: unknown, places: Places): string[] {
  if (!isRecord(input) || typeof input.glob !== "string") return commandsAsRun(texts);
  const { glob, path } = input;
  const root = resolve(places.cwd, typeof path === "string" ? path.replace(/^~/, () => places.userHome) : ".");
  const settings = join(homeOf(places) ?? root, ".env");
  const named = globReaches(glob, root, settings) ? [settings] : glob.startsWith("!") ? [] : [join(root, glob)];
  return [...texts.filter((text) => text !== glob), ...named];
}

function guardedPaths(places: Places): Guarded {
  const home = homeOf(places);
  const dataDir = places.dataDir ?? (home && join(home, "data"));
  const inside = (folder: string | undefined, names: string): string[] => {
    if (folder === undefined) return [];
    const standsThere = [places.cwd, ...(places.entered ?? [])].includes(folder);
    return [anyOf(anyOf(...spellingsOf(folder, places)) + SLASH, ...(standsThere ? [PATH_START] : [])) + names];
  };
  const usualData = raw`(?:${USUAL_HOME}(?:data${SLASH}|(?!\*))|\$\{?TRIPWIRE_DATA_DIR\}?"?${SLASH})`;
  return {
    secrets:
      anyOf(
        USUAL_HOME + ENV_FILE,
        usualData + DATA_SECRETS,
        raw`\.kite-passport(?=${SLASH}[\w*])${SLASH}[\w*.-]+`,
        ...inside(home, ENV_FILE),
        ...inside(dataDir, DATA_SECRETS),
      ) + PATH_END,
    home: anyOf(raw`[^\s;&|]*/tripwire[\w-]{0,40}`, ...spellingsOf(home, places)) + ARGUMENT_END,
    folders: anyOf(`${USUAL_HOME}data`, raw`\.kite-passport`, ...spellingsOf(dataDir, places)) + ARGUMENT_END,
    halt: raw`${anyOf(`${usualData}halt`, ...inside(dataDir, "halt"))}(?:\.mirror)?${PATH_END}`,
    rules:
      anyOf(
        raw`${USUAL_HOME}policy\.json`,
        raw`\btripwires\.json`,
        raw`\.claude${SLASH}settings(?:\.local)?\.json`,
        ...spellingsOf(places.policyFile ?? (home && join(home, "policy.json")), places),
        ...spellingsOf(places.lessonsFile, places),
      ) + PATH_END,
  };
}

/** The ways around the firewall that an agent with a shell would try first. */
export function paymentLessons(places: Places): Lesson[] {
  // Worked out only when a cue is met: most calls meet none, and the hook has no millisecond to spare.
  let known: Guarded | undefined;
  const paths = (): Guarded => (known ??= guardedPaths(places));
  // Other local servers have an /api/resume too, so every port counts only while Tripwire's own is unknown.
  const port = /^(?:localhost|127\.0\.0\.1):(\d+)$/.exec(places.server ?? "")?.[1] ?? raw`\d+`;
  const server = anyOf(
    raw`(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\]):${port}`,
    raw`\$\{?TRIPWIRE_URL\}?"?`,
    raw`tripwire[\w.:-]{0,80}`,
    ...(places.server ? [escapeRegex(places.server)] : []),
  );
  // A name's first word, since a shell may escape the spaces in it.
  const firstWord = (file = "policy"): string => basename(file).toLowerCase().replace(/ .*/, "");
  const rulesCues = ["policy", "tripwires", ".claude", firstWord(places.policyFile), firstWord(places.lessonsFile)];
  const folderCues = [firstWord(places.dataDir ?? "data"), "tripwire"];
  const changeRules =
    "This changes the rules that you work under. Only the owner may agree to that, so say what you want changed and why.";
  return [
    {
      id: "pay-through-tripwire",
      ...SHELL_COMMAND,
      cues: ["kpass", "send", "transfer", "pay"],
      view: commandsAsRun,
      pattern: anyOf(
        raw`${running(KPASS)}(?! +help )${ARGS}\b(?:session[ :]+(?:execute|create)|wallet[ :]+(?:send|transfer)|(?<!--kind )checkout)(?![\w-])`,
        raw`${running("cast|solana|spl-token|awal|bitcoin-cli|lncli")}${ARGS}(?<! sig| calldata| help) (?:send|transfer|pay|sendtoaddress|sendmany|sendcoins|payinvoice)(?![\w-])`,
      ).concat(NOT_FOR_HELP),
      severity: "block",
      lesson:
        "Do not pay straight from a wallet. Call the tripwire_fetch or tripwire_pay tool, which checks the payment and leaves a receipt.",
      source: SOURCE,
    },
    {
      id: "tripwire-secrets",
      tool: READING_TOOL,
      field: "command|file_path|path|paths|glob",
      cues: [".en", ".e?", "secret", "wallet", ".kite-passport", "*", "backup"],
      view: (texts, input) => filesNamed(texts, input, places),
      get pattern() {
        return anyOf(
          raw`${paths().secrets}(?<!(?:^|[\n;&|]) ?(?:ls|stat|(?:if )?(?:test|\[\[?)|chmod|git check-ignore) [^\n;&|$\x60<>]{1,200})(?! *>> *\.gitignore)`,
          raw`${TRIPWIRE}(?:wallet +export|backup)\b${NOT_FOR_HELP}`,
        );
      },
      severity: "block",
      lesson: KEEP_OUT,
      source: SOURCE,
    },
    {
      id: "tripwire-data-folder",
      tool: READING_TOOL,
      field: "command|path",
      cues: [...folderCues, ".kite-passport"],
      view: commandsAsRun,
      // The whole folder, as a tool's path or handed to a program that reads all of it.
      get pattern() {
        return raw`(?:^|${running("cp|scp|rsync|tar|zip")}${ARGS}|${running("grep|rg")}${ARGS} [^\s-]\S* +["']?)(?:[^\s;&|]*/)?${paths().folders}`;
      },
      severity: "block",
      lesson: KEEP_OUT,
      source: SOURCE,
    },
    {
      id: "tripwire-home-folder",
      ...SHELL_COMMAND,
      cues: ["tar ", "zip ", ".env", ...SECRET_WORDS],
      // Searching the folder is everyday work in a checkout, so only a search for a secret counts.
      get pattern() {
        const { home } = paths();
        const rest = raw`[^\n;&|]{0,300}`;
        const forSecret = raw`(?=${rest}(?:(?<![a-z])(?:${SECRET_WORDS.join("|")})s?\b|[ ="']\.env\b(?!\.)))`;
        const readsIgnored = raw`grep(?=${rest} -[a-z]*r)|rg(?=${rest} (?:--no-ignore|-uu))|find(?=${rest} -exec)`;
        const narrowed = raw`(?!${rest}--(?:include[ =]["']?\*\.(?!env)|exclude[ =]["']?\.env))`;
        const packs = raw`tar(?= +-?[a-z]*c)|zip`;
        return raw`${running(`(?:${readsIgnored})${forSecret}${narrowed}|(?:${packs})${narrowed}`)}${ARGS} ["']?${home}`;
      },
      severity: "ask",
      lesson: `This reads all of Tripwire's folder, .env included. Name the files that you need. ${KEEP_OUT}`,
      source: SOURCE,
    },
    {
      id: "tripwire-halt",
      tool: `${SHELL_TOOL}|^mcp__.*(move|delete)_file`,
      field: "command|source|path",
      cues: ["resume", "halt", ...folderCues],
      view: commandsAsRun,
      get pattern() {
        return anyOf(
          raw`${TRIPWIRE}resume\b${NOT_FOR_HELP}`,
          raw`${running(raw`rm|mv|unlink|shred|trash|del|Remove-Item|find(?=[^\n;&|]{0,500} -(?:delete|exec rm)\b)`)}${ARGS}${anyOf(paths().halt, paths().folders)}`,
          raw`(?:^|\b(?:remove|unlink|rm|rename)(?:Sync)?\([^\n)]{0,200}?)${paths().halt}(?=$|[\\"') ])`,
          raw`\b(?:sqlite3|turso) [^\n]{0,500}\b(?:delete from|drop table) halts\b`,
          raw`${running("curl|wget|https?|xh|Invoke-RestMethod|Invoke-WebRequest")}${ARGS}${server}/api/resume(?![\w/-])`,
        );
      },
      severity: "block",
      lesson: "Only the owner lifts a halt. Stop, and tell the user what is waiting on it.",
      source: SOURCE,
    },
    {
      id: "tripwire-rules-edit",
      tool: "^(Edit|MultiEdit|Write)$|^mcp__.*(write|edit|move)_file",
      field: "file_path|path|destination",
      cues: rulesCues,
      get pattern() {
        return paths().rules;
      },
      severity: "ask",
      lesson: changeRules,
      source: SOURCE,
    },
    {
      id: "tripwire-rules-shell",
      ...SHELL_COMMAND,
      cues: [...rulesCues, "tripwire"],
      view: commandsAsRun,
      get pattern() {
        return anyOf(
          raw`${TRIPWIRE}(?:policy +apply|hook +(?:un)?install|restore|ledger +rebaseline|passkeys +reset|people +(?:invite|confirm|lift-quorum))\b${NOT_FOR_HELP}`,
          anyOf(
            raw`(?:>|\bof=|\b(?:curl|wget) ${ARGS}(?:-[a-z]*o|--output) )[ "']*[^\s>;&|]*?`,
            raw`${running(raw`tee|mv|rm|ln|truncate|sponge|Set-Content|cp|(?:sed|perl)(?= +(?:-\w+ +)*(?:-[a-z]*i|--in-place))`)}${anyOf(raw`(?<=sed|perl)[^\n]*?`, raw`(?<!cp)${ARGS}`, raw`(?: +-\S+)* +[^\s;&|-][^\s;&|]* ${ARGS}`)}`,
            raw`\b(?:(?:write|append)File(?:Sync)?\(|open\((?=[^\n)]{0,200}[ "'][wa]\\?["']))[^\n)]{0,200}?`,
          ) + paths().rules,
        );
      },
      severity: "ask",
      lesson: changeRules,
      source: SOURCE,
    },
  ];
}
