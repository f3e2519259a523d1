import { dirname } from "node:path";
import { defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification, type VitestPluginContext } from "vitest/node";
import { warmPool } from "../../e2e/support/warm-pool.ts";

const folderOf = (path: string) => /.*\/lib\/(\w+)\//.exec(path)?.[1];

/** A mutant meets only its own folder's tests, and the nearest first, since the first failure ends its run. */
class NearestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    const [mutated, ...others] = this.ctx.config.related ?? [];
    if (!mutated || others.length > 0) return files;
    const distance = ({ moduleId }: TestSpecification) =>
      moduleId === mutated.replace(/\.ts$/, ".test.ts") ? 0 : dirname(moduleId) === dirname(mutated) ? 1 : 2;
    const own = files.filter((file) => folderOf(file.moduleId) === folderOf(mutated));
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
    include: ["lib/{core,ladder,screening}/**/*.test.ts"],
    // It passes megabytes through the whole scanner, which is too slow to repeat for every mutant.
    exclude: ["lib/screening/long-texts.test.ts"],
    sequence: { sequencer: NearestFirst },
    reporters: [{}],
    testTimeout: 60_000,
  },
});
