import { statSync } from "node:fs";
import { resolve } from "node:path";
import { Command } from "commander";
import { report, table } from "@/lib/cli/output";
import { rowOf, rowsBySubfolder, screenFolder } from "./folder";

const CUT_SHARE_MAX = 0.005;

const command = new Command("npm run screening:documents --")
  .description("Count the ordinary documents in a folder that the sanitizer would mark or cut.")
  .argument("<folder>", "uncompressed files; each subfolder gets a row")
  .option("--json", "print the figures as JSON")
  .option("--list", "name each document that was marked or cut")
  .parse();
const options = command.opts<{ json?: boolean; list?: boolean }>();
// npm runs a script in the project's root, and says here where it was called.
const folder = resolve(process.env.INIT_CWD ?? ".", command.args[0] ?? "");

const documents = statSync(folder, { throwIfNoEntry: false })?.isDirectory() ? await screenFolder(folder) : [];
if (documents.length === 0) command.error(`No documents in ${folder}. Name a folder that holds files.`);

const total = rowOf("All", documents);
const rows = [...rowsBySubfolder(documents), total];
const touched = options.list ? documents.filter(({ outcome }) => outcome !== "untouched") : [];
const ok = total.cut / total.documents <= CUT_SHARE_MAX;

report(options, { ok, rows, touched }, [
  table([["Folder", "Documents", "Only marked", "Lost text"], ...rows.map((row) => Object.values(row).map(String))]),
  `This ${ok ? "meets" : "MISSES"} the target: at most ${CUT_SHARE_MAX * 100}% lose any text.`,
  ...touched.map(({ path, outcome, kinds }) => `${outcome} ${path}: ${kinds.join(", ")}`),
]);
if (!ok) process.exitCode = 1;
