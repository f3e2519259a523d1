import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "@/e2e/support/store";
import { inspectConfig } from "@/lib/config/config";
import { checkState } from "./state-health";
import { openStore } from "@/lib/runtime/store";

test("an emptied live database fails its check, before and after a start that it stopped", async () => {
  const cwd = scratchFolder();
  const variables = { TRIPWIRE_RAIL: "x402", TRIPWIRE_DATA_DIR: cwd };
  const { config } = inspectConfig({ cwd, variables, problems: [] });
  const database = async () => (await checkState(config)).checks[0];
  const emptied = { state: "fail", detail: expect.stringContaining("is empty, though it has been used") };

  writeFileSync(join(cwd, "live.db"), "");
  expect(await database()).toMatchObject({ state: "ok" });
  writeFileSync(join(cwd, "live.db.head"), "{}");
  expect(await database()).toMatchObject(emptied);
  await expect(openStore(config)).rejects.toThrow("is empty, though it has been used");
  expect(await database()).toMatchObject(emptied);
});
