import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { testRuntime } from "@/e2e/support/runtime";
import { runTripwire } from "@/e2e/support/server";
import { scratchFolder } from "@/e2e/support/store";
import { readHalt } from "@/lib/safety/halt";

test("in the wrong folder, halt and resume say so and make no database", async () => {
  const folder = scratchFolder();
  expect(await runTripwire(["halt"], { folder })).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^NOT HALTED/),
  });
  expect(await runTripwire(["resume"], { folder })).toMatchObject({ code: 1 });
  expect(readdirSync(join(folder, "data"))).toEqual([]);
});

test("neither broken settings nor a reason without quotes stands in the way", async () => {
  const folder = scratchFolder();
  const { runtime } = await testRuntime({ folder });
  writeFileSync(join(folder, ".env"), "TRIPWIRE_RATE_LIMIT_PER_MIN=lots\nnot a setting\n");
  expect(await runTripwire(["halt", "--reason", "odd", "payments"], { folder })).toMatchObject({ code: 0 });
  expect(await readHalt(runtime)).toMatchObject({ reason: "odd payments", source: "database" });
  expect(readFileSync(runtime.haltFile, "utf8")).toBe("odd payments\n");
});

test("halt, resume and the security check take the server's folder", async () => {
  const [server, folder] = [scratchFolder(), scratchFolder()];
  const { runtime } = await testRuntime({ folder: server });
  expect(await runTripwire(["halt", server, "--reason", "odd"], { folder })).toMatchObject({ code: 0 });
  expect(await readHalt(runtime)).toMatchObject({ reason: "odd" });
  const { stdout } = await runTripwire(["security-check", server, "--json"], { folder });
  expect(stdout).toBe((await runTripwire(["security-check", "--json"], { folder: server })).stdout);
  expect(await runTripwire(["resume", server], { folder })).toMatchObject({ code: 0 });
  expect(await readHalt(runtime)).toBeFalsy();
  expect(readdirSync(folder)).toEqual([]);
});

test("a reason that begins with some other folder is still a reason", async () => {
  const folder = scratchFolder();
  const { runtime } = await testRuntime({ folder });
  expect(await runTripwire(["halt", "data/", "was", "copied"], { folder })).toMatchObject({ code: 0 });
  expect(await readHalt(runtime)).toMatchObject({ reason: "data/ was copied" });
});
