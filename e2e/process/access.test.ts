import { readdirSync, readFileSync } from "node:fs";
import { Agent, type OutgoingHttpHeaders, request } from "node:http";
import { dirname, join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { type Server, startServer } from "@/e2e/support/server";
import { GUARDED, TOKENS } from "@/e2e/support/tokens";
import { ROUTES } from "@/lib/http/router";

const APP = join(import.meta.dirname, "../../app");
const oneConnection = new Agent({ keepAlive: true, maxSockets: 1 });

let guarded: Server;
let open: Server;

beforeAll(async () => {
  [guarded, open] = await Promise.all([startServer({ env: GUARDED }), startServer()]);
});
afterAll(() => Promise.all([guarded.stop(), open.stop()]));

/** Unlike `fetch`, this sends the Host it is given, and a body in chunks with no length. */
function statusOf(server: Server, path: string, headers: OutgoingHttpHeaders, chunks?: string[]) {
  return new Promise<number | undefined>((resolve, reject) => {
    const options = { method: chunks ? "POST" : "GET", headers, agent: oneConnection };
    const sent = request(server.url + path, options, (response) => resolve(response.resume().statusCode));
    sent.on("error", reject);
    for (const chunk of chunks ?? []) sent.write(chunk);
    sent.end();
  });
}

/** Every file of this name under app/, so that one added later is covered too. */
function filesNamed(name: string): string[] {
  return readdirSync(APP, { recursive: true, encoding: "utf8" }).filter((file) => file.endsWith(`/${name}`));
}

function addressesOf(fileName: string): string[] {
  const withoutGroups = filesNamed(fileName).map((file) => dirname(file).replace(/\(.*?\)\/?/g, ""));
  return withoutGroups.map((path) => `/${path.replace(/\[.*?\]/g, "any")}`);
}

// A client-side navigation renders a page without its layout, so the layout's guard is not enough.
test("every page asks for itself who is looking", () => {
  const unguarded = filesNamed("page.tsx").filter(
    (file) => !readFileSync(join(APP, file), "utf8").includes("export default guardedPage"),
  );
  expect(unguarded).toEqual(["join/page.tsx", "login/page.tsx"]);
});

test("every page sends a stranger to sign in, and shows nothing on the way", async () => {
  await guarded.call("POST", "/api/agent-keys", { agentId: "private-name" });
  const pages = addressesOf("page.tsx").filter((path) => path !== "/login" && path !== "/join");
  expect(pages).toContain("/agents");
  for (const path of pages) {
    const response = await fetch(guarded.url + path, { redirect: "manual" });
    expect([response.status, response.headers.get("location")], path).toEqual([307, expect.stringMatching(/^\/login/)]);
    expect(await response.text(), path).not.toContain("private-name");
  }
});

test("only the routes meant to be open answer a stranger", async () => {
  const answered: string[] = [];
  const declared = ROUTES.map(({ spec }) => spec.path.replace(/:\w+/g, "any"));
  for (const path of new Set([...declared, ...addressesOf("route.ts")])) {
    for (const method of ["GET", "POST", "PUT", "PATCH", "DELETE"]) {
      if ((await fetch(guarded.url + path, { method })).ok) answered.push(path);
    }
  }
  const meantToBeOpen = [
    "/api/health",
    "/api/ready",
    "/api/openapi.json",
    "/api/session",
    "/api/logout",
    "/.well-known/jwks.json",
  ];
  expect(answered).toContain("/api/session");
  expect(answered.filter((path) => !meantToBeOpen.includes(path))).toEqual([]);
});

test.each(["/agents", "/api/agents"])("the open demo serves %s to localhost only", async (path) => {
  expect(await statusOf(open, path, { host: `localhost:${open.port}` })).toBe(200);
  expect(await statusOf(open, path, { host: `other.example:${open.port}` })).toBe(403);
});

test("each page has a nonce of its own, on every script", async () => {
  const load = async () => {
    const { headers, body } = await open.call("GET", "/agents");
    const nonce = /'nonce-([^']+)'/.exec(headers.get("content-security-policy") ?? "")?.[1];
    for (const script of body.match(/<script[^>]*>/g)) expect(script).toContain(`nonce="${nonce}"`);
    return nonce;
  };
  expect(await load()).not.toBe(await load());
});

test("a large body is refused, whether or not it declares its length, and the connection stays usable", async () => {
  expect((await open.call("POST", "/api/agent-keys", { agentId: "x".repeat(10_000_000) })).status).toBe(413);
  expect(await statusOf(open, "/api/agent-keys", {}, Array(500).fill(" ".repeat(1024)))).toBe(413);
  expect(await statusOf(open, "/api/agents", {})).toBe(200);
});

test("a forwarded address that no proxy vouches for does not buy more tries", async () => {
  const tries = Array.from({ length: 14 }, (_, n) =>
    guarded.call("POST", "/api/login", { token: `wrong-${n}` }, { headers: { "x-forwarded-for": `192.0.2.${n}` } }),
  );
  const statuses = (await Promise.all(tries)).map(({ status }) => status);
  expect(statuses.sort()).toEqual([...Array(10).fill(401), ...Array(4).fill(429)]);
  expect((await guarded.call("GET", "/api/session", undefined, { token: TOKENS.agent })).body.role).toBe("agent");
});

test("a wrong method gets 405 and a wrong path 404, both in the API's own shape", async () => {
  expect(await open.call("GET", "/api/halt")).toMatchObject({ status: 405, body: { code: "method_not_allowed" } });
  expect(await open.call("GET", "/api/hlat")).toMatchObject({ status: 404, body: { code: "not_found" } });
});
