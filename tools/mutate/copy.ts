import { execFile, execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ROOT } from "@/e2e/support/server";
import { type Edit, edited, type Mutation } from "./mutation";

interface Report {
  success: boolean;
  testResults: { assertionResults: { status: string; title: string }[] }[];
}

/** A private copy of the sources, so that the working tree is never written to. */
export function makeCopy() {
  const folder = mkdtempSync(join(tmpdir(), "tripwire-mutate-"));
  const listed = execFileSync("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], {
    cwd: ROOT,
    encoding: "utf8",
  });
  for (const file of listed.split("\0").filter((name) => name && existsSync(join(ROOT, name))))
    cpSync(join(ROOT, file), join(folder, file));
  symlinkSync(join(ROOT, "node_modules"), join(folder, "node_modules"));

  /** Only a failed test counts as noticing. A file that no longer loads fails no test, and proves nothing. */
  async function runTests(files: string[]) {
    const output = join(folder, "report.json");
    const cache = ["--experimental.fsModuleCache", `--experimental.fsModuleCachePath=${join(folder, ".cache")}`];
    const args = [
      "node_modules/vitest/vitest.mjs",
      "run",
      ...files,
      "--bail=1",
      "--maxWorkers=1",
      "--reporter=json",
      `--outputFile=${output}`,
      ...cache,
    ];
    rmSync(output, { force: true });
    await new Promise((resolve) => execFile(process.execPath, args, { cwd: folder, maxBuffer: 2 ** 26 }, resolve));
    const { success, testResults } = JSON.parse(readFileSync(output, "utf8")) as Report;
    const failure = testResults
      .flatMap(({ assertionResults }) => assertionResults)
      .find(({ status }) => status === "failed");
    return { success, failedTest: failure?.title };
  }

  async function withEdits<Result>(edits: Edit[], work: () => Promise<Result>) {
    const originals = edits.map(([file]) => [join(folder, file), readFileSync(join(folder, file), "utf8")] as const);
    try {
      for (const edit of edits)
        writeFileSync(join(folder, edit[0]), edited(readFileSync(join(folder, edit[0]), "utf8"), edit));
      return await work();
    } finally {
      for (const [path, source] of originals) writeFileSync(path, source);
    }
  }

  /** The first test that fails without the guard. */
  function noticedBy({ edits, tests }: Mutation) {
    return withEdits(edits, async () => {
      // The likeliest file is listed first, and the rest run only if it passes.
      for (const file of new Set(tests)) {
        const { failedTest } = await runTests([file]);
        if (failedTest) return failedTest;
      }
      return undefined;
    });
  }

  return { runTests, withEdits, noticedBy, remove: () => rmSync(folder, { recursive: true, force: true }) };
}

export type Copy = ReturnType<typeof makeCopy>;
