import { expect, onTestFinished, test } from "vitest";
import { startOfficialMerchant } from "@/e2e/fakes/merchant/official";
import { startMarket, TASK } from "@/e2e/support/market";
import { curl, runnerIn } from "@/e2e/support/run";
import { startServer } from "@/e2e/support/server";

const market = await startMarket();
const { run, start } = runnerIn(market);
const { shop, client, charges } = market;

const receiptIn = (stderr: string) => client.receipt(/\/r\/(\S+)/.exec(stderr)![1]!);

test("curl buys from the official middleware, on the terms of the flags", async () => {
  const official = await startOfficialMerchant(market.chain);
  onTestFinished(official.close);
  const flags = [
    "--purpose",
    "Tidvatten, 100% säkert",
    "--tag",
    "project=atlas",
    "--tag",
    "run=42",
    "--max-usd",
    "0.02",
  ];
  const own = ["--header", "Tripwire-Purpose: mine", "--header", "Origin: https://app.example"];
  const { stdout, stderr } = await run(curl(...own, `${official.origin}/tides`), { flags });

  expect([stdout, charges()]).toEqual(['{"tide":"low"}', 1]);
  expect((await receiptIn(stderr)).intent).toMatchObject({
    agentTask: TASK,
    purpose: "Tidvatten, 100% säkert",
    tags: { project: "atlas", run: "42" },
  });
});

test("a price above the ceiling is refused, and the program cannot raise it", async () => {
  const { stdout, stderr } = await run(curl("--header", "Tripwire-Max-Usd: 1", `${shop.origin}/paid/echo/1`), {
    flags: ["--max-usd", "0.001"],
  });
  expect([JSON.parse(stdout), charges()]).toMatchObject([{ status: "blocked", code: "price_above_amount" }, 0]);
  expect(stderr).toMatch(/^tripwire: GET \S+ got no answer \(blocked\)\. Tripwire did not pay\. .*\n$/);
});

test("a mandate is named on the receipt", async () => {
  const { stderr } = await run(curl(`${shop.origin}/paid/echo/2`), { flags: ["--mandate", "no-such-mandate"] });
  expect([await receiptIn(stderr), charges()]).toMatchObject([
    { status: "blocked", intent: { mandateId: "no-such-mandate" } },
    0,
  ]);
});

test("a wait for the owner is announced while it lasts, and ends in the answer", async () => {
  const { printed, exited } = start(curl("--data", "cargo", `${shop.origin}/dear/echo/3`));
  await expect.poll(() => printed.stderr).toMatch(/is waiting for (the owner|a decision)/);
  await expect.poll(market.waiting).toHaveLength(1);
  await market.answer((await receiptIn(printed.stderr)).id, "approved");

  expect([await exited, JSON.parse(printed.stdout).start, charges()]).toEqual([0, "cargo", 1]);
  expect(printed.stderr.trim().split("\n")).toEqual([expect.any(String), expect.stringContaining("cost $0.06")]);
});

test("a later run collects what the owner approved after the wait ran out", async () => {
  const command = curl(`${shop.origin}/dear/echo/4`);
  const first = await run(command, { flags: ["--wait", "0"] });
  expect(JSON.parse(first.stdout).status).toMatch(/^pending_/);
  await expect.poll(market.waiting).toHaveLength(1);
  await market.answer((await receiptIn(first.stderr)).id, "approved");
  expect([JSON.parse((await run(command)).stdout).path, charges()]).toEqual(["/dear/echo/4", 1]);
});

test("a program that retries a paid 500 is charged once, and told so", async () => {
  shop.goods.get("/broken", (_request, response) => void response.sendStatus(500));
  const { stderr } = await run(curl("--retry", "1", `${shop.origin}/paid/broken`));
  expect(stderr).toMatch(/cost \$0\.01.*\n.*was not paid again/);
  expect(charges()).toBe(1);
});

test("an error of the gateway's own is printed", async () => {
  const { stdout, stderr } = await run(curl(`${shop.origin}/paid/echo/5`), { flags: ["--purpose", "x".repeat(501)] });
  expect(JSON.parse(stdout).code).toBe("invalid_request");
  expect(stderr).toMatch(/got no answer \(refused\).*at most 500 characters/);
});

test("when Tripwire goes down, a paid request says so and a free one still works", async () => {
  const doomed = await startServer();
  onTestFinished(doomed.stop);
  const script = `echo ready; read go; for shelf in paid free; do curl -s -o /dev/null -w '%{http_code} ' ${shop.origin}/$shelf/echo; done`;
  const { child, printed, exited } = start(["sh", "-c", script], {
    env: { TRIPWIRE_URL: doomed.url, TRIPWIRE_AGENT_KEY: "" },
  });
  await expect.poll(() => printed.stdout).toBe("ready\n");
  await doomed.kill();
  child.stdin.end("\n");

  expect([await exited, printed.stdout]).toEqual([0, "ready\n503 200 "]);
  expect(printed.stderr).toContain(`Tripwire at ${doomed.url} gave no answer`);
});

test("a program buys from the open demo's merchants with no key", async () => {
  const demo = await startServer();
  onTestFinished(demo.stop);
  const env = { TRIPWIRE_URL: demo.url, TRIPWIRE_AGENT_KEY: "" };
  const { code, stdout, stderr } = await run(curl("--fail", "https://search.demo.example/search?q=tides"), { env });
  expect([code, stdout, stderr]).toEqual([0, expect.stringContaining("tides"), expect.stringContaining("cost $")]);
});
