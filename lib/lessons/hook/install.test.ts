import { lstatSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "@/e2e/support/store";
import { installHooks, uninstallHooks } from "./install";

const INSTALLATION = { program: ["node", "/opt/trip wire/bin/tripwire.js"], options: { halt: true }, scan: true };
const THEIRS = { matcher: "Bash", hooks: [{ type: "command", command: "./audit.sh" }] };

function settingsFile(text: string) {
  const path = join(scratchFolder(), "settings.json");
  writeFileSync(path, text, { mode: 0o600 });
  return { path, text: () => readFileSync(path, "utf8") };
}

test.each([{ model: "opus" }, { hooks: { PreToolUse: [THEIRS], Stop: [THEIRS] }, env: { A: "1" } }])(
  "installing twice, then uninstalling, gives back %j",
  (settings) => {
    const original = `${JSON.stringify(settings, null, 2)}\n`;
    const { path, text } = settingsFile(original);
    expect([installHooks(path, INSTALLATION), installHooks(path, INSTALLATION)]).toEqual([true, false]);
    expect(text().match(/tripwire\.js' hook (--halt|scan)/g)).toHaveLength(2);
    expect([uninstallHooks(path), uninstallHooks(path)]).toEqual([true, false]);
    expect(text()).toBe(original);
  },
);

test("installing again replaces the earlier options", () => {
  const { path, text } = settingsFile("");
  installHooks(path, INSTALLATION);
  installHooks(path, { ...INSTALLATION, options: {}, scan: false });
  expect(JSON.parse(text()).hooks).toMatchObject({
    PreToolUse: [{ hooks: [{ command: expect.stringMatching(/hook$/) }] }],
  });
  expect(text()).not.toContain("PostToolUse");
});

test.each(['{ "model": ', '{ "hooks": [] }'])("settings that cannot be understood are left alone: %s", (broken) => {
  const { path, text } = settingsFile(broken);
  expect(() => installHooks(path, INSTALLATION)).toThrow(/settings\.json, line 1/);
  expect(text()).toBe(broken);
});

test("a linked file keeps its link, its comments and its permissions", () => {
  const { path, text } = settingsFile('{\n  // mine\n  "model": "opus"\n}');
  symlinkSync(path, `${path}.link`);
  installHooks(`${path}.link`, INSTALLATION);
  expect(lstatSync(`${path}.link`).isSymbolicLink()).toBe(true);
  expect(text()).toMatch(/\/\/ mine[^]*PreToolUse/);
  expect(statSync(path).mode & 0o777).toBe(0o600);
});
