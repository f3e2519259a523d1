import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "@/e2e/support/store";
import { loadConfig } from "@/lib/config/config";
import { serve } from "./serve";

const configIn = (cwd: string) => ({ ...loadConfig({ cwd, variables: {}, problems: [] }), port: 0 });

test("a missing or damaged build is named, before the database is touched", async () => {
  const folder = scratchFolder();
  const [config, build] = [configIn(folder), join(folder, "required-server-files.json")];
  await expect(serve(config, build)).rejects.toThrow(/is not built.*npm run build/);
  writeFileSync(build, '{"config":');
  await expect(serve(config, build)).rejects.toThrow(/is not built.*npm run build/);
  expect(existsSync(config.dataDir)).toBe(false);
});
