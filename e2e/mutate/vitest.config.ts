import { dirname } from "node:path";
import { defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification, type VitestPluginContext } from "vitest/node";
import { warmPool } from "../support/warm-pool.ts";

/** These pass megabytes through the whole scanner, which is too slow to repeat for any file's mutants but their own. */
const LONG_TEXTS = "scan-in-turns.test.ts";

const folderOf = (path: string) => /.*\/lib\/(\w+)\//.exec(path)?.[1];

/** A mutant meets only its own folder's tests, and the nearest first, since the first failure ends its run. */
class NearestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    const [mutated, ...others] = this.ctx.config.related ?? [];
    if (!mutated || others.length > 0) return files;
    const distance = ({ moduleId }: TestSpecification) =>
      moduleId === mutated.replace(/\.ts$/, ".test.ts") ? 0 : dirname(moduleId) === dirname(mutated) ? 1 : 2;
    const own = files
      .filter((file) => folderOf(file.moduleId) === folderOf(mutated))
      .filter((file) => distance(file) === 0 || !file.moduleId.endsWith(LONG_TEXTS));
    return (await super.sort(own)).toSorted((a, b) => distance(a) - distance(b));
  }
}

/** For Stryker: the pure folders are judged by their own tests alone. */
export default defineConfig({
  resolve: { alias: { "@": process.cwd() } },
  plugins: [
    {
      // Stryker overrides the `pool` option, so the pool is set after it has.
      name: "warm-pool",
      configureVitest({ project }: VitestPluginContext) {
        Object.assign(project.config, { pool: warmPool.name, poolRunner: warmPool });
      },
    },
  ],
  test: {
    root: process.cwd(),
    include: ["lib/{common,money,ladder,screening}/**/*.test.ts"],
    sequence: { sequencer: NearestFirst },
    reporters: [{}],
    testTimeout: 60_000,
  },
});
