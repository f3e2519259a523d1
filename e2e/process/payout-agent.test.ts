import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { runTripwire } from "@/e2e/support/server";
import { scratchFolder } from "@/e2e/support/store";

test.each([[[]], [["--adversary"]]])(
  "payouts agent %j runs with no keys and checks the bank's books",
  async (flags) => {
    const { code, stdout } = await runTripwire(["payouts", "agent", ...flags], { folder: scratchFolder() });
    expect([code, stdout.includes("REFUSED")]).toEqual([0, flags.length > 0]);
    expect(stdout).toContain("INVARIANT HELD");
  },
);

test("the package exports the toolbox and the loop", async () => {
  const program = `
    import { COMMANDER_SYSTEM as system, openPayouts, runAgent } from "${new URL("../../dist/payouts.js", import.meta.url)}";
    const desk = await openPayouts();
    const toolbox = desk.createToolbox({ name: "embedded", authority: "triage" });
    const { ended, calls } = await runAgent({ model: desk.model, toolbox, system, task: "Work." });
    await desk.close();
    console.log(toolbox.tools.length, ended, calls[0].summary);`;
  const options = { cwd: scratchFolder(), env: { NODE_ENV: "production" } } as const;
  const { stdout } = await promisify(execFile)(process.execPath, ["--input-type=module", "-e", program], options);
  expect(stdout).toContain("7 finished Listed 0 incidents.");
});
