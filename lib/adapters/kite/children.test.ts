import { tmpdir } from "node:os";
import { describe, expect, test } from "vitest";
import { type Command, Children } from "./children";
import { createLane } from "./lane";

const script = (source: string, limits: Partial<Command> = {}): Command => ({
  bin: process.execPath,
  args: ["-e", source],
  timeoutMs: 30_000,
  maxOutputBytes: 1000,
  ...limits,
});
const FOREVER = "setInterval(() => {}, 1000)";

describe("children", () => {
  test.each([
    { name: "a hang", command: script(FOREVER, { timeoutMs: 100 }), reason: "no answer within 0.1 s" },
    { name: "a flood", command: script(`console.log("x".repeat(2000)); ${FOREVER}`), reason: "more than 1000 bytes" },
    { name: "a signal", command: script("process.kill(process.pid)"), reason: "SIGTERM" },
  ])("$name is cut short", async ({ command, reason }) => {
    const run = await new Children({ cwd: tmpdir(), env: {} }).run(command);
    expect(run).toEqual({ state: "cut_short", reason: expect.stringContaining(reason) });
  });

  test.each([
    { code: "ENOENT", command: script("", { bin: `${import.meta.dirname}/missing` }) },
    { code: "EACCES", command: script("", { bin: import.meta.filename }) },
    { code: "ERR_INVALID_ARG_VALUE", command: script("secret\0") },
  ])("$code means it never started, and quotes no argument", async ({ code, command }) => {
    const run = await new Children({ cwd: tmpdir(), env: {} }).run(command);
    expect(run).toEqual({ state: "not_started", reason: `could not be started (${code})` });
  });

  test("standard input is closed", async () => {
    const run = await new Children({ cwd: tmpdir(), env: {} }).run(script("console.log(fs.readFileSync(0).length)"));
    expect(run).toEqual({ state: "exited", exitCode: 0, stdout: "0\n" });
  });

  test("closing ends what runs and starts nothing more", async () => {
    const children = new Children({ cwd: tmpdir(), env: {} });
    const running = children.run(script(FOREVER));
    await children.close();
    expect((await running).state).toBe("cut_short");
    expect((await children.run(script(""))).state).toBe("not_started");
  });
});

describe("a lane", () => {
  function gated(limits: Parameters<typeof createLane>[0], keys: string[]) {
    const lane = createLane(limits);
    const started: string[] = [];
    const finish: (() => void)[] = [];
    const work = (key: string) =>
      new Promise<string>((resolve) => finish.push(() => resolve(key)) && started.push(key));
    return { started, finish, results: keys.map((key) => lane(key, () => work(key))) };
  }

  test("lets other keys past a full one, and keeps to its width", async () => {
    const { started, finish } = gated({ width: 3, widthPerKey: 2, maxWaitMs: 30_000 }, ["a", "a", "a", "b", "c"]);
    await expect.poll(() => started).toEqual(["a", "a", "b"]);
    finish[2]?.();
    await expect.poll(() => started).toEqual(["a", "a", "b", "c"]);
    finish[0]?.();
    await expect.poll(() => started).toEqual(["a", "a", "b", "c", "a"]);
  });

  test("never runs work that waited too long", async () => {
    const { started, finish, results } = gated({ width: 1, maxWaitMs: 10 }, ["a", "b"]);
    expect(await results[1]).toBeUndefined();
    finish[0]?.();
    expect(await results[0]).toBe("a");
    expect(started).toEqual(["a"]);
  });
});
