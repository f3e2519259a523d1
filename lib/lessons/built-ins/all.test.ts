import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { readLesson } from "@/lib/lessons/lesson";
import { matchLessons } from "@/lib/lessons/match";
import { builtInLessons } from "./all";

const PLACES = {
  cwd: "/home/sam/app",
  userHome: "/home/sam",
  lessonsFile: "/home/sam/notes/lessons.json",
  home: "/home/sam/fire wall",
  dataDir: "/srv/money",
  server: "pay.example.com",
};

function stoppedBy(command: string, cwd = PLACES.cwd) {
  const lessons = builtInLessons({ ...PLACES, cwd });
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

test("a bare .env is Tripwire's only in Tripwire's own folder", () => {
  expect(stoppedBy("cat .env", PLACES.home)).toEqual(["tripwire-secrets"]);
  expect(stoppedBy("cat web/.env .env.example", PLACES.home)).toEqual([]);
});

test.each(["a", " ", "\n", ";", "a/", "x=1 ", "-", ">"])("a megabyte of %j does not hide a payment", (padding) => {
  const command = `echo ${padding.repeat(2 ** 20 / padding.length)}; kpass session execute`;
  expect(stoppedBy(command)).toEqual(["pay-through-tripwire"]);
});
