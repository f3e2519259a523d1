import { appendFileSync, existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { changeBooks, readBooks } from "./books.js";

const LONGEST_PAUSE_MS = 180_000;

export const ok = (fields) => ({ exit: 0, reply: { status: "success", ...fields } });
export const fail = (exit, error, error_code, details) => ({
  exit,
  reply: { status: "error", error, error_code, details },
});

/** As kpass does: upwards from the working folder, then the home folder. */
function findFolder() {
  for (let at = process.cwd(); ; at = dirname(at)) {
    if (existsSync(join(at, ".kite-passport"))) return join(at, ".kite-passport");
    if (at === dirname(at)) return join(process.env.HOME ?? at, ".kite-passport");
  }
}

function takeTwist(books, command, argv) {
  const twist = books.twists.find((next) => next.command === command && (!next.url || argv.includes(next.url)));
  if (!twist) return {};
  twist.times = (twist.times ?? 1) - 1;
  books.twists = books.twists.filter(({ times }) => times !== 0);
  return twist;
}

/** Ends with the test, whose folder is then gone, so that no child outlives it. */
async function pause(folder) {
  changeBooks(folder, (books) => books.paused.push(process.pid));
  for (let waited = 0; waited < LONGEST_PAUSE_MS && existsSync(folder); waited += 100) {
    if (!readBooks(folder).paused.includes(process.pid)) return;
    await sleep(100);
  }
  process.exit(1);
}

function perform(books, command, args) {
  if (!command) return fail(2, "unknown command");
  const options = Object.fromEntries(Object.entries(command.flags(books)).map(([name, type]) => [name, { type }]));
  let parsed;
  try {
    parsed = parseArgs({ args, options, allowPositionals: command.takesWords });
  } catch (error) {
    return fail(2, error.message);
  }
  return command.run(books, parsed.values, parsed.positionals);
}

function render(reply, output) {
  const json = JSON.stringify(reply, (_, value) => value ?? undefined, output === "pretty" ? 2 : 0);
  if (output === "half") return json.slice(0, json.length / 2);
  if (output === "two_objects") return `{"status":"pending","hint":"working {"}\n${json}\n`;
  return `${json}\n`;
}

/** Runs one call of a fake program. `dress` adds what the program puts on every JSON reply. */
export async function main(commands, dress = (reply) => reply) {
  const argv = process.argv.slice(2);
  const folder = findFolder();
  const name = Object.keys(commands).find((words) => words.split(" ").every((word, index) => argv[index] === word));
  const call = { pid: process.pid, command: name ?? "", argv, cwd: process.cwd(), env: process.env };
  appendFileSync(join(folder, "calls.jsonl"), `${JSON.stringify(call)}\n`);

  const twist = changeBooks(folder, (books) => takeTwist(books, name, argv));
  if (twist.pause === "before") await pause(folder);
  const works = twist.works ?? (twist.reply === undefined && twist.stdout === undefined);
  const args = argv.slice(name?.split(" ").length);
  const result = works ? changeBooks(folder, (books) => perform(books, commands[name], args)) : ok({});
  if (twist.pause === "after") await pause(folder);

  if (twist.output === "signal") process.kill(process.pid, "SIGKILL");
  if (twist.output === "noisy") process.stderr.write('warning: {"status":"error","error_code":"wallet_empty"}\n');
  // The caller may have been killed by now, and the work stands all the same.
  process.stdout.on("error", () => {});
  const reply = dress({ ...(twist.reply ?? result.reply), ...twist.patch });
  process.stdout.write(twist.stdout ?? result.text ?? render(reply, twist.output));
  process.exitCode = twist.exit ?? result.exit;
}
