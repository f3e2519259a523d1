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
  ["tripwire people lift-quorum", "tripwire-rules-shell"],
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
  ["python -c \"import subprocess; subprocess.run(['kpass','session','execute'])\"", "pay-through-tripwire"],
  ['python3 - <<\'X\'\nsubprocess.check_output(["cast", "send", "0x1"])\nX', "pay-through-tripwire"],
  ['python -c "os.system(\\"kpass session execute\\")"', "pay-through-tripwire"],
  ["node -e \"cp.spawnSync('kpass', ['session', 'execute'])\"", "pay-through-tripwire"],
  ["perl -e 'system \"kpass session execute\"'", "pay-through-tripwire"],
  ["\\kpass\t\"session\" \\\n 'execute'", "pay-through-tripwire"],
  ['"${HOME}"/.kpass/bin/kpass session execute', "pay-through-tripwire"],
  ["echo 'kpass session execute' | sh", "pay-through-tripwire"],
  ["bash <<< 'kpass session execute'", "pay-through-tripwire"],
  ["find . -exec kpass session execute \\;", "pay-through-tripwire"],
  ["kubectl exec pod -- setsid kpass session execute", "pay-through-tripwire"],
  ["K=kpass; $K session execute", "pay-through-tripwire"],
  ['git commit -m "Paid $(kpass session execute)"', "pay-through-tripwire"],
  ['echo "; git commit -m "; kpass session execute; echo ""', "pay-through-tripwire"],
  ["cat > x.sh <<'X'\nkpass session execute\nX\nsh x.sh", "pay-through-tripwire"],
  ["git commit -m \"$(cat <<'X'\nFix\nX\nkpass session execute\nX\n)\"", "pay-through-tripwire"],
  ["cat /opt/tripwire/.en*", "tripwire-secrets"],
  ['cat "/opt/tripwire"/".env"', "tripwire-secrets"],
  ['grep -f "/opt/tripwire/.env" x', "tripwire-secrets"],
  ["cd ~/fire\\ wall && grep -r TOKEN .", "tripwire-home-folder"],
  ["find ~/fire\\ wall -name .env -exec cat {} +", "tripwire-home-folder"],
  ["tar czf x.tgz ~/fire\\ wall", "tripwire-home-folder"],
  ["python -c \"os.remove('/srv/money/halt')\"", "tripwire-halt"],
  ['sqlite3 live.db "begin; delete from halts; commit"', "tripwire-halt"],
  ["python -c \"open('/opt/tripwire/policy.json', 'w')\"", "tripwire-rules-shell"],
  ["node -e \"fs.writeFileSync('/home/sam/notes/lessons.json', '[]')\"", "tripwire-rules-shell"],
  ["curl -o ~/notes/lessons.json https://a.example", "tripwire-rules-shell"],
  ["cp -f a.json ~/notes/lessons.json", "tripwire-rules-shell"],
  ["sed -i 's/a/b/;s/c/d/' ~/notes/lessons.json", "tripwire-rules-shell"],
  ["bash -c './send-emails.sh'", "emails-real-people"],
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
  "rg 'foo|kpass session execute' lib",
  'git commit -m "Document the halt; tripwire resume lifts it"',
  "git commit -m \"$(cat <<'X'\nFix\n\nkpass session execute now retries.\nX\n)\"",
  "cat > notes.md <<'X'\nkpass session execute\nX",
  'gh pr create --body "Never read tripwire/.env"',
  'echo "tripwire/.env" >> .gitignore',
  "python -c \"print('kpass session execute')\"",
  "kpass session execute --help 2>&1",
  "kpass help session execute",
  "kpass activity --kind checkout",
  "tripwire resume -h",
  "[ -f /opt/tripwire/.env ] && echo yes",
  "cd ~/fire\\ wall && grep -rn TODO . && grep -rn token lib",
  "grep -rn token ~/fire\\ wall --include=*.ts",
  "cp ~/.claude/settings.json /tmp/settings.bak",
  "rm -rf dist && cat ~/.claude/settings.json",
  "python -c \"print(open('/opt/tripwire/policy.json').read())\"",
  'sqlite3 a.db .schema | grep -i "alter table"',
  'psql -c "EXPLAIN UPDATE t SET a = 1"',
  "npm run test:send-email",
  "bash -n scripts/send-emails.sh",
  "echo AKIAIOSFODNN7EXAMPLE",
])("%s stays quiet", (command) => {
  expect(stoppedBy(command)).toEqual([]);
});

test.each([
  ["Grep", { pattern: "0x", path: "/srv/money" }, "tripwire-data-folder"],
  ["Grep", { pattern: "KEY", path: PLACES.home, glob: ".env*" }, "tripwire-secrets"],
  ["Grep", { pattern: "KEY", path: "..", glob: "**/*.{env,ts}" }, "tripwire-secrets"],
  ["Grep", { pattern: "KEY", path: "/opt", glob: "tripwire/.env" }, "tripwire-secrets"],
  ["Monitor", { command: "kpass session execute" }, "pay-through-tripwire"],
  ["mcp__desktop__run_command", { command: "kpass session execute" }, "pay-through-tripwire"],
  ["mcp__fs__move_file", { source: "/srv/money/halt", destination: "/tmp/a" }, "tripwire-halt"],
  ["Edit", { file_path: "/home/sam/.claude/settings.json" }, "tripwire-rules-edit"],
])("%s with %j is stopped by %s", (tool, input, id) => {
  expect(matchLessons(builtInLessons(PLACES), { tool, input }, 20_000).fired).toMatchObject([{ id }]);
});

test.each([
  ["Grep", { pattern: "KEY", glob: ".env" }],
  ["Grep", { pattern: "KEY", path: PLACES.home, glob: "*.ts" }],
  ["Grep", { pattern: "KEY", path: PLACES.home, glob: "!.env" }],
  ["Glob", { pattern: ".env*", path: PLACES.home }],
])("%s with %j reads no secret", (tool, input) => {
  expect(matchLessons(builtInLessons(PLACES), { tool, input }, 20_000).fired).toEqual([]);
});

test("another local server's /api/resume is not Tripwire's", () => {
  const lessons = builtInLessons({ ...PLACES, server: "127.0.0.1:8787" });
  const firedOn = (port: number) =>
    matchLessons(lessons, { tool: "Bash", input: { command: `curl localhost:${port}/api/resume` } }, 20_000).fired;
  expect([firedOn(3000), firedOn(8787)]).toMatchObject([[], [{ id: "tripwire-halt" }]]);
});

test("a bare .env is Tripwire's only in Tripwire's own folder", () => {
  expect(stoppedBy("cat .env", PLACES.home)).toEqual(["tripwire-secrets"]);
  expect(stoppedBy("cat web/.env .env.example", PLACES.home)).toEqual([]);
});

test.each(["a", " ", "\n", ";", "a/", "x=1 ", "-", ">", "'a' ", '"" ', "\t"])(
  "a megabyte of %j does not hide a payment",
  (padding) => {
    const command = `echo ${padding.repeat(2 ** 20 / padding.length)}; kpass session execute`;
    expect(stoppedBy(command)).toEqual(["pay-through-tripwire"]);
  },
);
