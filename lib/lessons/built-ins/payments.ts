import { basename, join, relative } from "node:path";
import { escapeRegex, type Lesson } from "@/lib/lessons/lesson";
import { anyOf, ARGS, running, SHELL_TOOL } from "./shell";

/** Where the things worth guarding are. What is not given is recognised only by its usual name. */
export interface Places {
  /** The agent's working folder. */
  cwd: string;
  userHome: string;
  lessonsFile: string;
  /** The folder that holds Tripwire's `.env`. */
  home?: string;
  dataDir?: string;
  policyFile?: string;
  server?: string;
}

const raw = String.raw;

const SLASH = raw`[/\\]`;
const PATH_END = raw`(?![\w.-])`;
const USUAL_HOME = raw`\.?tripwire[\w-]{0,40}${SLASH}`;
const TRIPWIRE = raw`${running("tripwire|(?:npm|pnpm|yarn) run(?: -s| --silent)? tripwire")}(?: +--)? +`;
const SOURCE = "Tripwire's design: a firewall holds only if agents cannot go around it";

/** A path as an agent might write it: whole, from the home folder, or from where it stands. */
function spellingsOf(path: string | undefined, { cwd, userHome }: Places): string[] {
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
    raw`(?<![\w./\\-])(?:\.${SLASH})?${spell(relative(cwd, path))}`,
  ];
}

function guardedPaths(places: Places): Record<"secrets" | "halt" | "rules", string> {
  const home = places.home ?? (/^tripwire/i.test(basename(places.cwd)) ? places.cwd : undefined);
  const dataDir = places.dataDir ?? (home && join(home, "data"));
  const inside = (folder: string | undefined, ...names: string[]): string[] =>
    names.flatMap((name) => spellingsOf(folder && join(folder, name), places));
  const usualData = raw`(?:${USUAL_HOME}(?:data${SLASH})?|\$\{?TRIPWIRE_DATA_DIR\}?"?${SLASH})`;
  return {
    secrets:
      anyOf(
        raw`${USUAL_HOME}\.env`,
        raw`${usualData}(?:secret|wallet\.json)`,
        raw`\.kite-passport(?=${SLASH}[\w*])${SLASH}[\w*.-]+`,
        ...inside(home, ".env"),
        ...inside(dataDir, "secret", "wallet.json", "*"),
      ) + PATH_END,
    halt: raw`${anyOf(`${usualData}halt`, ...inside(dataDir, "halt"))}(?:\.mirror)?${PATH_END}`,
    rules:
      anyOf(
        raw`${USUAL_HOME}policy\.json`,
        raw`\btripwires\.json`,
        ...spellingsOf(places.policyFile ?? (home && join(home, "policy.json")), places),
        ...spellingsOf(places.lessonsFile, places),
      ) + PATH_END,
  };
}

/** The ways around the firewall that an agent with a shell would try first. */
export function paymentLessons(places: Places): Lesson[] {
  const { secrets, halt, rules } = guardedPaths(places);
  const server = anyOf(
    raw`(?:localhost|127\.0\.0\.1|\[::1\]):\d+`,
    raw`\$\{?TRIPWIRE_URL\}?"?`,
    raw`tripwire[\w.:-]{0,80}`,
    ...(places.server ? [escapeRegex(places.server)] : []),
  );
  // A name's first word, since a shell may escape the spaces in it.
  const firstWord = (file = "policy"): string => basename(file).toLowerCase().replace(/ .*/, "");
  const rulesCues = ["policy", "tripwires", firstWord(places.policyFile), firstWord(places.lessonsFile)];
  const changeRules =
    "This changes the rules that you work under. Only the owner may agree to that, so say what you want changed and why.";
  return [
    {
      id: "pay-through-tripwire",
      tool: SHELL_TOOL,
      field: "command",
      cues: ["kpass", "send", "transfer", "pay"],
      pattern: anyOf(
        raw`${running("kpass")}${ARGS}\b(?:session[ :]+(?:execute|create)|wallet[ :]+(?:send|transfer)|checkout)\b`,
        raw`${running("cast|solana|spl-token|awal|bitcoin-cli|lncli")}${ARGS} (?:send|transfer|pay|sendtoaddress|sendmany|sendcoins|payinvoice)(?![\w-])`,
      ).concat(raw`(?! +(?:--help|-h)\s*(?:$|[;&|]))`),
      severity: "block",
      lesson:
        "Do not pay straight from a wallet. Call the tripwire_pay tool, which checks the payment and leaves a receipt.",
      source: SOURCE,
    },
    {
      id: "tripwire-secrets",
      tool: "^(Bash|PowerShell|Read|Grep|Edit|MultiEdit|Write)$|^mcp__.*file",
      field: "command|file_path|path|paths",
      cues: [".env", "secret", "wallet", ".kite-passport", "*"],
      pattern: anyOf(secrets, raw`${TRIPWIRE}wallet +export\b`),
      severity: "block",
      lesson:
        "Tripwire's settings, secret and wallet belong to its owner. Your agent key is all you need; tripwire_policy tells you your limits.",
      source: SOURCE,
    },
    {
      id: "tripwire-halt",
      tool: SHELL_TOOL,
      field: "command",
      cues: ["resume", "halt"],
      pattern: anyOf(
        raw`${TRIPWIRE}resume\b(?! +--help)`,
        raw`${running("rm|mv|unlink|shred|trash|del|Remove-Item")}${ARGS}${halt}`,
        raw`${running("curl|wget|https?|xh|Invoke-RestMethod|Invoke-WebRequest")}${ARGS}${server}/api/resume(?![\w/-])`,
      ),
      severity: "block",
      lesson: "Only the owner lifts a halt. Stop, and tell the user what is waiting on it.",
      source: SOURCE,
    },
    {
      id: "tripwire-rules-edit",
      tool: "^(Edit|MultiEdit|Write)$|^mcp__.*(write|edit|move)_file",
      field: "file_path|path|destination",
      cues: rulesCues,
      pattern: rules,
      severity: "ask",
      lesson: changeRules,
      source: SOURCE,
    },
    {
      id: "tripwire-rules-shell",
      tool: SHELL_TOOL,
      field: "command",
      cues: [...rulesCues, "install"],
      pattern: anyOf(
        raw`${TRIPWIRE}(?:policy +apply|hook +(?:un)?install)\b(?! +--help)`,
        raw`(?:>[ "']*[^\s>;&|]*?|${running(raw`tee|mv|cp|rm|ln|truncate|sponge|Set-Content|(?:sed|perl)(?= +(?:-\w+ +)*(?:-[a-z]*i|--in-place))`)}[^\n]*?)${rules}`,
      ),
      severity: "ask",
      lesson: changeRules,
      source: SOURCE,
    },
  ];
}
