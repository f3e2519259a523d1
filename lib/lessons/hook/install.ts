import { existsSync } from "node:fs";
import { applyEdits, modify } from "jsonc-parser";
import { z } from "zod";
import { parseJsonText } from "@/lib/system/json-file";
import { readTextFile, replaceTextFile } from "@/lib/system/text-file";
import { OUTSIDE_TOOLS } from "./scan";
import { argumentsFor, type HookOptions } from "./settings";

export interface Installation {
  /** The words that start `tripwire`. */
  program: string[];
  options: HookOptions;
  scan: boolean;
}

const EVENTS = ["PreToolUse", "PostToolUse"] as const;
const MAX_SETTINGS_BYTES = 4 * 1024 * 1024;
const TIMEOUT_SECONDS = 30;
const OUR_COMMAND = /(?:^|[\s/\\"'])tripwire(?:\.js)?["']? hook(?:\s|$)/;

const groupSchema = z.looseObject({
  matcher: z.unknown().optional(),
  hooks: z.array(z.looseObject({ type: z.unknown().optional(), command: z.string().optional() })).optional(),
});
const groupsSchema = z.array(groupSchema).optional();
const settingsSchema = z.looseObject({
  hooks: z.looseObject({ PreToolUse: groupsSchema, PostToolUse: groupsSchema }).optional(),
});

type Group = z.output<typeof groupSchema>;
type Additions = Partial<Record<(typeof EVENTS)[number], Group>>;

const shellWord = (word: string): string => (/^[\w./:=-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`);

function groupRunning(words: string[], matcher?: string): Group {
  const hooks = [{ type: "command", command: words.map(shellWord).join(" "), timeout: TIMEOUT_SECONDS }];
  return matcher ? { matcher, hooks } : { hooks };
}

function withoutOurs(groups: Group[]): Group[] {
  return groups.flatMap((group): Group[] => {
    const hooks = group.hooks?.filter(({ command }) => !OUR_COMMAND.test(command ?? ""));
    if (hooks?.length === group.hooks?.length) return [group];
    return hooks?.length ? [{ ...group, hooks }] : [];
  });
}

/** Edits only the lists that change, so the rest of the file keeps its order and comments. */
function setOurHooks(path: string, additions: Additions): boolean {
  const before = (existsSync(path) ? readTextFile(path, MAX_SETTINGS_BYTES).trim() : "") || "{}";
  const { hooks = {} } = parseJsonText(before, settingsSchema, path);
  const indent = /^[ \t]+(?=")/m.exec(before)?.[0] ?? "  ";
  const formattingOptions = { insertSpaces: !indent.includes("\t"), tabSize: indent.length };
  let text = before;
  const set = (keys: string[], value: unknown): void => {
    text = applyEdits(text, modify(text, keys, value, { formattingOptions }));
  };

  const remaining = new Set(Object.keys(hooks));
  for (const event of EVENTS) {
    const groups = withoutOurs(hooks[event] ?? []).concat(additions[event] ?? []);
    if (JSON.stringify(groups) === JSON.stringify(hooks[event] ?? [])) continue;
    set(["hooks", event], groups.length > 0 ? groups : undefined);
    if (groups.length > 0) remaining.add(event);
    else remaining.delete(event);
  }
  if (text === before) return false;
  if (remaining.size === 0) set(["hooks"], undefined);
  replaceTextFile(path, `${text}\n`);
  return true;
}

/** Replaces any earlier installation. Returns whether the file changed. */
export function installHooks(settingsFile: string, { program, options, scan }: Installation): boolean {
  return setOurHooks(settingsFile, {
    PreToolUse: groupRunning([...program, "hook", ...argumentsFor(options)]),
    PostToolUse: scan ? groupRunning([...program, "hook", "scan"], OUTSIDE_TOOLS) : undefined,
  });
}

export function uninstallHooks(settingsFile: string): boolean {
  return setOurHooks(settingsFile, {});
}
