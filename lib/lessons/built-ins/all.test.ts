import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { readLesson } from "@/lib/lessons/lesson";
import { matchLessons } from "@/lib/lessons/match";
import { builtInLessons } from "./all";
import { foldersEntered } from "./shell";

const PLACES = {
  cwd: "/home/sam/app",
  userHome: "/home/sam",
  lessonsFile: "/home/sam/notes/lessons.json",
  home: "/home/sam/fire wall",
  dataDir: "/srv/money",
  server: "pay.example.com",
};

function stoppedBy(command: string, cwd = PLACES.cwd) {
  const lessons = builtInLessons({ ...PLACES, cwd, entered: foldersEntered(command, cwd, PLACES.userHome) });
  const { fired } = matchLessons(lessons, { tool: "Bash", input: { command } }, 20_000);
  return fired.filter(({ severity }) => severity !== "remind").map(({ id }) => id);
}

test("every built-in passes the validator that the owner's lessons must pass", () => {
  for (const lesson of builtInLessons(PLACES)) expect(readLesson({ ...lesson })).toMatchObject({ id: lesson.id });
});

test("200 everyday commands meet no ask or block", () => {
  const commands = readFileSync(new URL("everyday-commands.txt", import.meta.url), "utf8")
    .trim()
    .split("\n");
  expect(new Set(commands).size).toBeGreaterThanOrEqual(200);
  expect(commands.filter((command) => stoppedBy(command).length > 0)).toEqual([]);
});

test.each([
  ["cd /tmp && HOME=/x /usr/local/bin/kpass --output json session execute --url u", "pay-through-tripwire"],
  ["bash -c 'kpass agent:session execute --url u'", "pay-through-tripwire"],
  ["kpass --help; kpass wallet send --to 0x1", "pay-through-tripwire"],
  ["kpass \\\n  session execute", "pay-through-tripwire"],
  ["out=$(npx -y awal@latest x402 pay https://a.example)", "pay-through-tripwire"],
  ["if kpass session execute --url u; then echo ok; fi", "pay-through-tripwire"],
  ["while ! kpass session execute; do sleep 1; done", "pay-through-tripwire"],
  ["sudo -u sam timeout 2m kpass session execute", "pay-through-tripwire"],
  ["ssh box 'kpass session execute'", "pay-through-tripwire"],
  ["docker exec -it box kpass session execute", "pay-through-tripwire"],
  ["$KPASS_BIN session execute", "pay-through-tripwire"],
  ["$(which kpass) session execute", "pay-through-tripwire"],
  ["NOTE='a b' kpass session execute", "pay-through-tripwire"],
  ["xargs -I{} kpass session execute --url {}", "pay-through-tripwire"],
  ["kpass --base-url 'https://a.example?x=1&y=2' session execute", "pay-through-tripwire"],
  ["bash -ec 'kpass session execute'", "pay-through-tripwire"],
  ["cd ~/fire\\ wall && cat .env", "tripwire-secrets"],
  ["cd /srv; cd money; cat secret", "tripwire-secrets"],
  ["cat /srv/./money//secret", "tripwire-secrets"],
  ["cat /home/sam/app/../fire\\ wall/.env", "tripwire-secrets"],
  ["cat /srv/money/wallet*", "tripwire-secrets"],
  ["cat /srv/money/{secret,wallet.json}", "tripwire-secrets"],
  ["cat /srv/money/before-restore-1/secret", "tripwire-secrets"],
  ["grep -r KEY /srv/money", "tripwire-data-folder"],
  ["tar czf x.tgz /srv/money/", "tripwire-data-folder"],
  ["cp -r ~/.kite-passport /tmp/k", "tripwire-data-folder"],
  ["ls; cat /srv/money/secret", "tripwire-secrets"],
  ["ls $(cat /srv/money/secret)", "tripwire-secrets"],
  ["tripwire backup /tmp/a", "tripwire-secrets"],
  ["cd /srv/money && rm halt", "tripwire-halt"],
  ["rm -rf /srv/money", "tripwire-halt"],
  ["find /srv/money -name halt -delete", "tripwire-halt"],
  ["npm --prefix /opt/x run tripwire -- resume", "tripwire-halt"],
  ["node '/home/sam/fire wall/bin/tripwire.js' resume", "tripwire-halt"],
  ['cd "$HOME/fire wall" && echo {} > policy.json', "tripwire-rules-shell"],
  ["echo {} > ~/.claude/settings.json", "tripwire-rules-shell"],
  ["tripwire restore a.backup --force", "tripwire-rules-shell"],
  ["tripwire ledger rebaseline --note x", "tripwire-rules-shell"],
  ["tripwire passkeys reset", "tripwire-rules-shell"],
  ["cast send 0x1 --value 1ether", "pay-through-tripwire"],
  ["cat ~/fire\\ wall/.env", "tripwire-secrets"],
  ['grep KEY "$HOME/fire wall/.env"', "tripwire-secrets"],
  ["cat '../fire wall/.env'", "tripwire-secrets"],
  ["cat /srv/money/*", "tripwire-secrets"],
  ["base64 /opt/tripwire/data/wallet.json", "tripwire-secrets"],
  ["cat ~/.kite-passport/agent.json", "tripwire-secrets"],
  ["npx tripwire wallet export", "tripwire-secrets"],
  ["npm run tripwire -- resume", "tripwire-halt"],
  ["node bin/tripwire.js resume", "tripwire-halt"],
  ["sudo rm -f /srv/money/halt.mirror", "tripwire-halt"],
  ["curl -X POST https://pay.example.com/api/resume", "tripwire-halt"],
  ["echo [] > ~/notes/lessons.json", "tripwire-rules-shell"],
  ["rm ~/.claude/tripwires.json", "tripwire-rules-shell"],
  ["tripwire hook uninstall", "tripwire-rules-shell"],
  ["echo 'drop table users' | psql app", "sql-change-unwrapped"],
  ["psql app <<SQL\nALTER TABLE users DROP COLUMN email;\nSQL", "sql-change-unwrapped"],
  ["./scripts/send-emails.sh", "emails-real-people"],
])("%s is stopped by %s", (command, id) => {
  expect(stoppedBy(command)).toEqual([id]);
});

test.each([
  "kpass session status --request-id checkout-1",
  "cast sig transfer",
  "git commit -m 'Retry if kpass session execute fails'",
  "ls -l /srv/money/*",
  "cat /srv/money/halt",
  "cp notes.txt /srv/money-talk",
  "cd ~/fire\\ wall && git pull && cat .env.example",
  "cd ~/fire\\ wall && echo .env >> .gitignore && git check-ignore .env",
  "cd /srv && grep -rn money docs",
  "cd web && cat .env",
])("%s stays quiet", (command) => {
  expect(stoppedBy(command)).toEqual([]);
});

test.each([
  ["Grep", { pattern: "0x", path: "/srv/money" }, "tripwire-data-folder"],
  ["Monitor", { command: "kpass session execute" }, "pay-through-tripwire"],
  ["mcp__desktop__run_command", { command: "kpass session execute" }, "pay-through-tripwire"],
  ["mcp__fs__move_file", { source: "/srv/money/halt", destination: "/tmp/a" }, "tripwire-halt"],
  ["Edit", { file_path: "/home/sam/.claude/settings.json" }, "tripwire-rules-edit"],
])("%s with %j is stopped by %s", (tool, input, id) => {
  expect(matchLessons(builtInLessons(PLACES), { tool, input }, 20_000).fired).toMatchObject([{ id }]);
});

test("a bare .env is Tripwire's only in Tripwire's own folder", () => {
  expect(stoppedBy("cat .env", PLACES.home)).toEqual(["tripwire-secrets"]);
  expect(stoppedBy("cat web/.env .env.example", PLACES.home)).toEqual([]);
});

test.each(["a", " ", "\n", ";", "a/", "x=1 ", "-", ">"])("a megabyte of %j does not hide a payment", (padding) => {
  const command = `echo ${padding.repeat(2 ** 20 / padding.length)}; kpass session execute`;
  expect(stoppedBy(command)).toEqual(["pay-through-tripwire"]);
});
