import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { generatePrivateKey } from "viem/accounts";
import { expect, test } from "vitest";
import { freePort } from "@/e2e/support/https-proxy";
import { AGENT_KEY, startMarket } from "@/e2e/support/market";
import { node, runnerIn } from "@/e2e/support/run";
import { PROGRAM } from "@/e2e/support/server";
import { scratchFolder } from "@/e2e/support/store";
import { findPython } from "@/scripts/http-clients.js";

const market = await startMarket();
const { run, start } = runnerIn(market);
const PAID = `${market.shop.origin}/paid/echo`;

const sh = (script: string) => ["sh", "-c", script];

test("the program has the run's input, output, arguments and exit code", async () => {
  const ran = await run([...sh('cat; echo "$1" >&2; exit 7'), "sh", "--wait *"], { input: "tides" });
  expect(ran).toEqual({ code: 7, stdout: "tides", stderr: "--wait *\n" });
});

test.each(["SIGTERM", "SIGINT", "SIGHUP", "SIGUSR1"] as const)(
  "%s is passed on, and the program decides",
  async (signal) => {
    const program = `process.on("${signal}", () => process.exit(9)); process.stdin.resume(); console.log("ready");`;
    const { child, printed, exited } = start(node(program));
    await expect.poll(() => printed.stdout).toBe("ready\n");
    child.kill(signal);
    expect([await exited, printed.stderr]).toEqual([9, ""]);
  },
);

test("a program that dies of a signal takes the run with it", async () => {
  const { child, exited } = start(sh("kill -TERM $$"));
  await exited;
  expect(child.signalCode).toBe("SIGTERM");
  expect((await run(sh("kill -USR2 $$"))).code).toBeGreaterThan(128);
});

test("on a terminal the program has it, and hears one Ctrl-C once", () => {
  const terminal = `
import os, pty, sys
pid, screen = pty.fork()
if pid == 0: os.execv(sys.argv[1], sys.argv[1:])
def read_until(word, seen=b""):
    while word not in seen: seen += os.read(screen, 1024)
    return seen
read_until(b"terminal")
os.write(screen, b"\\x03")
read_until(b"heard")
os.kill(pid, 15)
print(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))`;
  const counting = `
    let heard = 0;
    process.on("SIGINT", () => console.log("heard", ++heard)).on("SIGTERM", () => process.exit(heard));
    if (process.stdin.resume().isTTY) console.log("terminal"); else process.exit();`;
  const env = {
    PATH: process.env.PATH,
    NODE_ENV: "test" as const,
    TRIPWIRE_URL: market.server.url,
    TRIPWIRE_AGENT_KEY: AGENT_KEY,
  };
  const args = ["-c", terminal, process.execPath, PROGRAM, "run", "--", ...node(counting)];
  return expect(promisify(execFile)(findPython()!, args, { env, cwd: scratchFolder() })).resolves.toMatchObject({
    stdout: "1\n",
  });
});

test.each([
  ["no-such-program", 127, "no-such-program was not found"],
  ["/dev/null", 126, "/dev/null cannot be run"],
])("%s cannot be started", async (program, code, message) => {
  expect(await run([program])).toEqual({ code, stdout: "", stderr: expect.stringContaining(message) });
});

test.each([
  ["Tripwire is down", { env: { TRIPWIRE_URL: `http://127.0.0.1:${await freePort()}` } }, "Check that it is running"],
  ["the key is wrong", { env: { TRIPWIRE_AGENT_KEY: "wrong" } }, "does not take TRIPWIRE_AGENT_KEY"],
  ["there is no key", { env: { TRIPWIRE_AGENT_KEY: "" } }, "needs a key in TRIPWIRE_AGENT_KEY"],
  ["the ceiling is no amount", { flags: ["--max-usd", "five"] }, "must be US dollars above zero"],
  ["a tag has no value", { flags: ["--tag", "atlas"] }, "name=value"],
  ["a CA bundle is missing", { env: { SSL_CERT_FILE: "gone.pem" } }, "gone.pem cannot be read"],
  ["the machine's proxy is SOCKS", { env: { ALL_PROXY: "socks5://127.0.0.1:1" } }, "is not an HTTP proxy"],
])("the program is not started when %s", async (_, options, message) => {
  expect(await run(["echo", "started"], options)).toEqual({
    code: 125,
    stdout: "",
    stderr: expect.stringContaining(message),
  });
});

test("the program's environment holds none of Tripwire's secrets, under any name, and keeps its own", async () => {
  const [folder, walletKey, otherWallet] = [scratchFolder(), generatePrivateKey(), generatePrivateKey()];
  const [ownerToken, otherAgent] = ["owner-token-0123456789abcdef", "other-agent-0123456789abcdef"];
  writeFileSync(
    join(folder, ".env"),
    `X402_PRIVATE_KEY=${walletKey}\nTRIPWIRE_OWNER_TOKEN=${ownerToken}\nFROM_FILE=1\n`,
  );
  const own = { ANTHROPIC_API_KEY: "the-program's-own-key", NODE_OPTIONS: "--no-warnings" };
  const secret = {
    X402_PRIVATE_KEY: otherWallet,
    TRIPWIRE_AGENT_KEYS: `other:${otherAgent}`,
    WALLET: walletKey.slice(2),
    AUTH: `Bearer ${ownerToken}`,
    OPENAI_API_KEY: AGENT_KEY,
    OTHER: otherAgent,
  };
  const { stdout, stderr } = await run(node("console.log(JSON.stringify(process.env))"), {
    folder,
    env: { ...own, ...secret },
  });

  for (const value of [...Object.values(secret), ownerToken, "FROM_FILE"]) expect(stdout).not.toContain(value);
  expect(JSON.parse(stdout)).toMatchObject({ ...own, NODE_OPTIONS: expect.stringMatching(/ --no-warnings$/) });
  expect(stderr).toContain("X402_PRIVATE_KEY, WALLET, AUTH, OPENAI_API_KEY, OTHER");
});

test("only the run's own credential opens its proxy", async () => {
  const attempt = (user: string) =>
    `curl -s --write-out '%{http_connect} ' --proxy "http://${user}\${HTTPS_PROXY#*@}" ${PAID}`;
  const absoluteForm = `curl -s --write-out '%{http_code}' --request-target ${PAID} "http://\${HTTPS_PROXY#*@}"`;
  const { stdout } = await run(sh(`${attempt("")}; ${attempt("tripwire-run:guess@")}; ${absoluteForm}`));
  expect([stdout, market.charges()]).toEqual(["407 407 407", 0]);
});

test("no key or body is on disk during the run, and nothing is left after it", async () => {
  const temporary = scratchFolder();
  const script = `curl -s -o /dev/null --data body ${PAID}; cd "$TMPDIR"; find . -type f; grep -rl 'PRIVATE KEY' .`;
  expect((await run(sh(script), { env: { TMPDIR: temporary } })).stdout).toMatch(/^\S+\/ca\.pem\n$/);
  expect([readdirSync(temporary), market.charges()]).toEqual([[], 1]);
});

test.each(["exits", "is killed"])("a program left behind cannot pay once the run %s", async (ending) => {
  const folder = scratchFolder();
  const straggler = `while kill -0 $PPID 2>/dev/null; do sleep 0.05; done; curl -sk ${PAID}; echo curl=$?`;
  const end = ending === "exits" ? "" : "kill -KILL $PPID";
  const { stdout } = await run(sh(`curl -s -o /dev/null ${PAID}; (${straggler}) & ${end}`), {
    env: { TMPDIR: folder },
  });

  const CURL_COULD_NOT_CONNECT = 7;
  expect([stdout, market.charges()]).toEqual([`curl=${CURL_COULD_NOT_CONNECT}\n`, 1]);
});
