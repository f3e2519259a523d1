import type { Lesson } from "@/lib/lessons/lesson";
import { commandsAsRun } from "./as-run";
import { anyOf, ARGS, running, SHELL_COMMAND } from "./shell";

const raw = String.raw;

const GIT_COMMIT = raw`${running("git")}(?: +-[cC] +\S+)* +commit(?![\w-])`;
const SQL_CLIENT = raw`psql|mysql|mariadb|sqlite3|duckdb|turso db shell|wrangler d1 execute|supabase db`;
const SQL_CHANGE = raw`\b(?<!explain )(?:update\s+\S+\s+set|delete\s+from|truncate\s+table|(?:drop|alter)\s+(?:table|schema|database|column|index|view|type))\b`;
const MAILING_SCRIPT = raw`\b(?:send|blast|bulk|mass)[-_]?(?:\w+[-_])?(?:e?mails?|newsletters?|invites|campaigns?)\b`;
const PROJECT_ROOT = raw`\.\/?`;

/** Mistakes that coding agents make. Each `source` names the behaviour behind the lesson, so that it can be checked. */
export const CODING_LESSONS: Lesson[] = [
  {
    id: "secret-in-command",
    ...SHELL_COMMAND,
    cues: ["_", "akia", "asia", "eyj"],
    pattern: anyOf(
      raw`\b(?:[sr]k_(?:live|test)|whsec|sbp|gh[pousr])_[a-z0-9]{16}`,
      raw`\b(?:sb_secret|github_pat)_[\w-]{20}`,
      raw`\b(?:AKIA|ASIA)[A-Z0-9]{16}\b(?<!EXAMPLE)`,
      raw`\bre_(?:[a-z0-9]{8}_[a-z0-9]{20}|[a-z0-9]{30})`,
      raw`(?<![\w-])eyJ[\w-]{8,}\.eyJ[\w-]{4,}\.[\w-]{8}`,
    ),
    severity: "block",
    lesson:
      "This command spells out a credential. Pass it through an environment variable, and tell the user that this one needs rotating.",
    source: "a command's text is kept in transcripts, shell history and process lists",
    redact: true,
  },
  {
    id: "no-claude-attribution",
    ...SHELL_COMMAND,
    cues: ["claude", "anthropic"],
    pattern: raw`${GIT_COMMIT}[\s\S]*?(?:co-authored-by:[^\n]{0,80}(?:claude|anthropic)|generated (?:with|by) \[?claude)`,
    severity: "block",
    lesson: "Commits here carry no Claude credit. Take the trailer out of the message, then commit.",
    source: "a default preference about commit history; switch it off if yours differs",
  },
  {
    id: "assets-at-repo-root",
    tool: "^(Bash|PowerShell|Edit|MultiEdit|Write)$",
    field: "command|content|new_string",
    cues: ["assets", "directory"],
    pattern: anyOf(
      raw`\bassets\b["'\]]?[^}[]{0,200}?\bdirectory["']?\s*[:=]\s*["']${PROJECT_ROOT}["']`,
      raw`\bwrangler\b${ARGS}--assets[ =]["']?${PROJECT_ROOT}(?![^\s"';])`,
      raw`^\s*"?directory"?\s*[:=]\s*"${PROJECT_ROOT}",?\s*$`,
    ),
    severity: "block",
    lesson:
      "With the repository root as assets.directory, source files and secrets become public downloads. Name the build output, such as ./dist.",
    source: "Cloudflare Workers serves the files under assets.directory",
  },
  {
    id: "sql-change-unwrapped",
    tool: "^(Bash|PowerShell)$|^mcp__.*(sql|query|migration)",
    field: "command|query|sql",
    cues: ["update", "delete", "truncate", "drop", "alter"],
    view: commandsAsRun,
    pattern: anyOf(
      raw`(?:${running(SQL_CLIENT)}|\bexec ${ARGS}\b(?:psql|mysql)\b)[\s\S]*?${SQL_CHANGE}`,
      raw`${SQL_CHANGE}[^|]{0,2000}\|\s*(?:${SQL_CLIENT})\b`,
      raw`^\s*${SQL_CHANGE}`,
    ),
    unless: raw`\bbegin(?:\s+\w+)?\s*;|\bstart transaction\b|--single-transaction|--dry-run`,
    severity: "ask",
    lesson:
      "This changes data or schema with no transaction around it. Put it between BEGIN and COMMIT, and look at the row count before committing.",
    source: "SQL clients commit each statement at once unless told otherwise",
  },
  {
    id: "emails-real-people",
    ...SHELL_COMMAND,
    cues: ["mail", "newsletter", "invites", "campaign"],
    view: commandsAsRun,
    pattern: anyOf(
      raw`${running(raw`node|tsx|ts-node|bun|deno run|python3?|ruby|php|bash|sh|(?:npm|pnpm|yarn) run`)} +(?:-\S+ +)*\S*${MAILING_SCRIPT}`,
      running(raw`sendmail|${MAILING_SCRIPT}\.\w+`),
      raw`${running("curl")}${ARGS}(?:api\.resend\.com/emails|api\.sendgrid\.com/v3/mail/send|api\.postmarkapp\.com/email)`,
    ),
    unless: raw`--dry[-_]?run|\bDRY_RUN=(?:1|true)|--help\b|\bnode --check |\b(?:ba)?sh -n |\brun test:|[._](?:test|spec)\.\w+`,
    severity: "ask",
    lesson: "This looks as if it sends e-mail to real people. Do a dry run first and show the user who would get it.",
    source: "a delivered e-mail cannot be recalled",
  },
  {
    id: "deploy-verify-content",
    ...SHELL_COMMAND,
    cues: ["deploy", "vercel"],
    pattern: running(
      raw`(?:wrangler(?:@\w+)?(?: pages)?|netlify|firebase|fly(?:ctl)?|vercel|(?:npm|pnpm|yarn) run) deploy|vercel --prod`,
    ),
    unless: "--dry-run|--help",
    severity: "remind",
    lesson:
      "A 200 does not show that the deploy worked. Fetch the live page and find something that only this version has before you report success.",
    source: "the previous version answers 200 as well",
  },
  {
    id: "kv-list-needs-remote",
    ...SHELL_COMMAND,
    pattern: raw`\bwrangler(?:@\w+)? kv[ :](?:key|bulk) (?:list|get|put|delete)\b`,
    unless: "--remote|--local",
    severity: "remind",
    lesson:
      "This talks to the development store on this machine, so an empty answer says nothing about production. Add --remote for the real one.",
    source: "Wrangler 4 runs KV commands locally by default",
  },
  {
    id: "apps-script-redirect",
    ...SHELL_COMMAND,
    cues: ["script.google.com"],
    pattern: raw`\bcurl\b(?=${ARGS}script\.google\.com)${ARGS}(?:-[a-z]*X ?POST|--request[ =]POST|--post30[123])`,
    severity: "remind",
    lesson:
      "Apps Script replies with a redirect that must be fetched with GET. Drop the forced POST: use -L with --data, and curl switches by itself.",
    source: "curl keeps a method forced with -X across redirects",
  },
  {
    id: "commit-only-when-asked",
    ...SHELL_COMMAND,
    cues: ["commit"],
    pattern: GIT_COMMIT,
    unless: "--dry-run",
    severity: "remind",
    lesson: "Commit only if the user asked for a commit. If they did not, say that you made one.",
    source: "a default preference: the user decides what enters history",
  },
  {
    id: "sheets-formula-injection",
    tool: "^(Edit|MultiEdit|Write)$",
    field: "content|new_string",
    pattern: raw`\.appendRow\(|\.setValues\(|\bUSER_ENTERED\b`,
    unless: raw`(?:sanitiz|escap|neutraliz)\w*\(|\bsafe\w*\(`,
    severity: "remind",
    lesson:
      "Google Sheets runs a cell that starts with =, +, - or @ as a formula. Put an apostrophe before outside text, or write it as RAW.",
    source: "formula injection, also known as CSV injection",
  },
  {
    id: "gmail-compose-focus",
    tool: "navigate",
    field: "url",
    pattern: raw`mail\.google\.com/\S*(?:compose=|view=cm)`,
    unless: "[?&]body=",
    severity: "remind",
    lesson:
      "Gmail's compose window can lose the first keys typed. Click the field, wait, type, then read back what is there before sending.",
    source: "a browser drops keys sent before a field has focus",
  },
  {
    id: "supabase-project-paused",
    tool: "^(Bash|PowerShell|WebFetch)$",
    field: "command|url",
    pattern: raw`\b[a-z0-9]{8,40}\.supabase\.co\b`,
    severity: "remind",
    lesson:
      "If this Supabase host does not resolve or answer, see whether the project is paused before you debug the code.",
    source: "Supabase pauses idle projects on its free plan",
  },
];
