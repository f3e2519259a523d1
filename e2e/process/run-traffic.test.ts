import { once } from "node:events";
import { createServer, type Server } from "node:http";
import { type AddressInfo, connect } from "node:net";
import { pipeline } from "node:stream";
import { expect, onTestFinished, test } from "vitest";
import { WebSocketServer } from "ws";
import { sha256 } from "@/e2e/fakes/merchant/shop";
import { startMarket } from "@/e2e/support/market";
import { curl, node, runnerIn } from "@/e2e/support/run";
import { ROOT } from "@/e2e/support/server";

const market = await startMarket();
const { run, start } = runnerIn(market);
const { origin } = market.shop;

const STATUS = ["--write-out", "\n%{http_code}"];
const FETCH_STATUS = "console.log((await fetch(process.argv[1])).status)";

async function listen(server: Server): Promise<string> {
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return `127.0.0.1:${(server.address() as AddressInfo).port}`;
}

test("a free request goes straight to its host as it was written, whatever its size", async () => {
  const input = Buffer.alloc(2_000_000, "tide");
  const headers = ["--header", "X-Team: a", "--header", "X-Team: b", "--header", "Tripwire-Task: mine"];
  const command = curl(
    "--path-as-is",
    "--request",
    "DELETE",
    "--upload-file",
    "-",
    ...headers,
    `${origin}/free/echo/../x`,
  );
  const { stdout, stderr } = await run(command, { input, flags: ["--max-body-mb", "1"] });

  const seen = JSON.parse(stdout);
  expect(seen).toMatchObject({
    method: "DELETE",
    path: "/free/echo/../x",
    sha256: sha256(input),
    headers: { "x-team": "a, b" },
  });
  expect(seen.headers).not.toHaveProperty("tripwire-task");
  expect([stderr, market.charges()]).toEqual(["", 0]);
});

test("a file name in UTF-8 keeps its bytes, to the host and back", async () => {
  const host = await listen(
    createServer(({ headers }, response) => {
      const head = `HTTP/1.1 200 OK\r\nContent-Length: 2\r\nContent-Disposition: ${headers["content-disposition"]}`;
      response.socket?.end(`${head}\r\n\r\nok`, "latin1");
    }),
  );
  const named = 'Content-Disposition: attachment; filename="潮汐 é.pdf"';
  const upload = ["--header", "Content-Length: 4", "--header", named, "--data", "tide"];
  const proxied = ['curl --silent --include --proxy "$HTTPS_PROXY" "$@"', "curl", ...upload, `http://${host}/`];
  expect((await run(["sh", "-c", ...proxied])).stdout).toContain(named);
});

test.each(["free", "paid"])("a %s stream's first event arrives before its last is sent", async (price) => {
  const { printed, exited } = start(curl("--no-buffer", `${origin}/${price}/events`));
  await expect.poll(() => printed.stdout).toBe("data: first\n\n");
  market.shop.finishEvents();
  expect([await exited, printed.stdout]).toEqual([0, "data: first\n\ndata: last\n\n"]);
});

test.each(["free", "paid"])("a %s answer that breaks off is not passed off as whole", async (price) => {
  const CURL_PARTIAL_FILE = 18;
  expect(await run(curl(`${origin}/${price}/cut`))).toMatchObject({ code: CURL_PARTIAL_FILE, stdout: "half" });
});

test.each([
  ["its own host", "/free/echo?job=1", `${origin}/free/echo?job=1`],
  ["another host", "https://shop.example/jobs?id=1", "https://shop.example/jobs?id=1"],
  ["another host, with no query", "https://shop.example/jobs", "https://shop.example/jobs"],
])("a paid redirect to %s shows the merchant's own address", async (_, to, expected) => {
  const url = `${origin}/paid/redirect?${new URLSearchParams({ status: "303", to })}`;
  const { stdout } = await run(curl("--output", "/dev/null", "--write-out", "%{http_code} %header{location}", url));
  expect([stdout, market.charges()]).toEqual([`303 ${expected}`, 1]);
});

test("an HTTP/1.0 program gets an answer that it can read", async () => {
  market.shop.goods.get("/chunked", (_request, response) => void response.write("low ", () => response.end("tide")));
  expect((await run(curl("--http1.0", "--raw", `${origin}/free/chunked`))).stdout).toBe("low tide");
});

test("a body past the limit is not paid for, and the error names the flag", async () => {
  const options = { input: Buffer.alloc(1_100_000), flags: ["--max-body-mb", "1"] };
  const { stdout, stderr } = await run(curl(...STATUS, "--data-binary", "@-", `${origin}/paid/echo`), options);
  expect(stdout).toMatch(/"too_large"}\n413$/);
  expect(stderr).toContain("over 1 MB. Raise --max-body-mb");
  expect(market.charges()).toBe(0);
});

test("a host's certificate is verified against the roots that the program had", async () => {
  const command = curl(...STATUS, `${origin}/free/echo`);
  const distrusting = await run(command, { env: { NODE_EXTRA_CA_CERTS: "" } });
  expect(distrusting.stdout).toMatch(/\n502$/);
  expect(distrusting.stderr).toContain("self-signed certificate");

  const env = { NODE_EXTRA_CA_CERTS: "", REQUESTS_CA_BUNDLE: market.shop.env.NODE_EXTRA_CA_CERTS };
  expect((await run(command, { env })).stdout).toMatch(/\n200$/);
});

test("a program that trusts only its own roots is told how to go round the proxy", async () => {
  const { code, stderr } = await run(curl("--cacert", market.shop.env.NODE_EXTRA_CA_CERTS, `${origin}/free/echo`));
  expect(code).not.toBe(0);
  expect(stderr).toContain("add the host to NO_PROXY");
});

test.each([
  ["curl", curl("--output", "/dev/null", "--write-out", "%{http_code}\n", `${origin}/paid/echo`)],
  ["Node", node(FETCH_STATUS, `${origin}/paid/echo`)],
])("%s reaches a host in NO_PROXY by itself, and pays nothing", async (_, command) => {
  const { stdout } = await run(command, { env: { NO_PROXY: "intranet.example, localhost" } });
  expect([stdout, market.charges()]).toEqual(["402\n", 0]);
});

test("the machine's own proxy still carries the traffic, with its credential", async () => {
  const tunnels: string[] = [];
  const corporate = createServer().on("connect", (request, socket) => {
    tunnels.push(`${request.url} ${request.headers["proxy-authorization"]}`);
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    pipeline(socket, connect(Number(new URL(origin).port), "127.0.0.1"), socket, () => undefined);
  });
  const env = { HTTPS_PROXY: `http://ann:secret@${await listen(corporate)}` };

  expect((await run(node(FETCH_STATUS, `${origin}/paid/echo`), { env })).stdout).toBe("200\n");
  expect(tunnels).toEqual([`${new URL(origin).host} Basic ${btoa("ann:secret")}`]);
});

test.each([
  ["by itself", ""],
  ["sent to the proxy", '--proxy "$HTTPS_PROXY"'],
  ["tunnelled through the proxy", '--proxytunnel --proxy "$HTTPS_PROXY"'],
])("plain http %s passes, and its 402 is not paid", async (_, flags) => {
  const host = await listen(createServer((request, response) => response.writeHead(402).end(request.url)));
  const { stdout, stderr } = await run([
    "sh",
    "-c",
    `curl -sS ${flags} --write-out ' %{http_code}' http://${host}/tides`,
  ]);
  expect([stdout, stderr]).toEqual(["/tides 402", ""]);
});

test("a WebSocket is carried both ways, and a refused one keeps its status", async () => {
  const sockets = new WebSocketServer({ server: market.shop.listener, path: "/live" });
  onTestFinished(() => sockets.close());
  sockets.on("connection", (socket) => {
    socket.send("hello");
    socket.on("message", (message) => socket.send(`${message} tide`));
  });
  const program = `
    import { on, once } from "node:events";
    import { globalAgent as agent } from "node:https";
    import WebSocket from ${JSON.stringify(`${ROOT}node_modules/ws/wrapper.mjs`)};
    const socket = new WebSocket(process.argv[1] + "/live", { agent });
    socket.on("upgrade", ({ socket }) => console.log(socket.getPeerCertificate().subject.O));
    for await (const [message] of on(socket, "message")) {
      console.log(String(message));
      if (message.includes("tide")) break;
      socket.send("low");
    }
    socket.close();
    console.log((await once(new WebSocket(process.argv[1] + "/other", { agent }), "error"))[0].message);`;

  const { stdout, code } = await run(node(program, origin.replace("https", "wss")));
  expect([stdout, code]).toEqual(["tripwire run\nhello\nlow tide\nUnexpected server response: 400\n", 0]);
});
