import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { sha256 } from "@/e2e/fakes/merchant/shop";
import { AGENT_KEY, startMarket } from "@/e2e/support/market";
import { curl, node, runnerIn } from "@/e2e/support/run";
import { scratchFolder } from "@/e2e/support/store";
import { findPython } from "@/scripts/http-clients.js";

const market = await startMarket();
const { run } = runnerIn(market);

const python = (source: string, url: string) => [
  findPython()!,
  "-c",
  `import sys\nurl, body, headers = sys.argv[1], sys.stdin.buffer.read(), {"Authorization": "Bearer own"}\n${source}`,
  url,
];

const GO = `package main
import ("io"; "net/http"; "os")
func main() {
  request, _ := http.NewRequest("POST", os.Args[1], os.Stdin)
  request.Header.Set("Authorization", "Bearer own")
  response, err := http.DefaultClient.Do(request)
  if err != nil { panic(err) }
  io.Copy(os.Stdout, response.Body)
}`;

function go(url: string) {
  const folder = scratchFolder();
  writeFileSync(join(folder, "main.go"), GO);
  execFileSync("go", ["build", "-o", "buy", "main.go"], {
    cwd: folder,
    env: { GOCACHE: join(folder, "cache"), ...process.env },
  });
  // Go sends nothing for "localhost" to a proxy, and compares the name by its exact spelling.
  return [join(folder, "buy"), url.replace("localhost", "LOCALHOST")];
}

/** Each posts its standard input with a key of its own, and prints the answer. None knows of Tripwire or of proxies. */
const PROGRAMS: Record<string, (url: string) => string[]> = {
  curl: (url) => curl("--data-binary", "@-", "--header", "Authorization: Bearer own", url),
  "Python's urllib": (url) =>
    python("from urllib.request import *\nprint(urlopen(Request(url, body, headers)).read().decode())", url),
  "Python's requests": (url) => python("import requests\nprint(requests.post(url, body, headers=headers).text)", url),
  "Python's httpx": (url) =>
    python("import httpx\nprint(httpx.post(url, content=body, headers=headers, timeout=None).text)", url),
  "Node's fetch": (url) =>
    node(
      `const init = { method: "POST", headers: { authorization: "Bearer own" }, body: process.stdin, duplex: "half" };
       console.log(await (await fetch(process.argv[1], init)).text());`,
      url,
    ),
  "node:https": (url) =>
    node(
      `import { Agent, request } from "node:https";
       const options = { method: "POST", headers: { authorization: "Bearer own" }, agent: new Agent({ keepAlive: true }) };
       process.stdin.pipe(request(process.argv[1], options, (answer) => answer.pipe(process.stdout)));`,
      url,
    ),
  Go: go,
};

const UPLOAD = Buffer.from(Uint8Array.from({ length: 3_000_000 }, (_, index) => index % 251));

test.each(Object.entries(PROGRAMS))(
  "%s pays unchanged, and the merchant gets its bytes and its own key",
  async (_, program) => {
    const { code, stdout, stderr } = await run(program(`${market.shop.origin}/paid/echo/a%2Fb?q=low+tide`), {
      input: UPLOAD,
    });

    expect(stderr).toMatch(
      /^tripwire: POST https:\/\/localhost:\d+\/paid\/echo\/a%2Fb cost \$0\.01\. http\S+\/r\/\S+\n$/,
    );
    const seen = JSON.parse(stdout);
    expect(seen).toMatchObject({
      path: "/paid/echo/a%2Fb?q=low+tide",
      sha256: sha256(UPLOAD),
      headers: { authorization: "Bearer own" },
    });
    expect(Object.keys(seen.headers).filter((name) => /^(tripwire|proxy)-/.test(name))).toEqual([]);
    expect(stdout).not.toContain(AGENT_KEY);
    expect([code, market.charges()]).toEqual([0, 1]);
  },
);
