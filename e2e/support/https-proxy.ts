import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { generate } from "selfsigned";
import { Agent, fetch } from "undici";
import { requireCaddy } from "@/scripts/caddy.js";

export async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}

/** Caddy on loopback, ending TLS with a throw-away certificate and sharing requests between the given ports. */
export async function startHttpsProxy(folder: string, port: number, upstreamPorts: number[]) {
  const extensions = [{ name: "subjectAltName" as const, altNames: [{ type: 2 as const, value: "localhost" }] }];
  const pair = await generate([{ name: "commonName", value: "localhost" }], {
    keySize: 2048,
    algorithm: "sha256",
    extensions,
  });
  writeFileSync(join(folder, "cert.pem"), pair.cert);
  writeFileSync(join(folder, "key.pem"), pair.private);
  writeFileSync(
    join(folder, "Caddyfile"),
    `{
      admin off
      auto_https off
    }
    https://localhost:${port} {
      bind 127.0.0.1
      tls cert.pem key.pem
      reverse_proxy ${upstreamPorts.map((upstream) => `127.0.0.1:${upstream}`).join(" ")} {
        lb_policy round_robin
        # A dead instance is left alone. Retrying on another would lose the request's body.
        fail_duration 10m
        max_fails 5
      }
    }`,
  );
  const caddy = spawn(requireCaddy(), ["run"], {
    cwd: folder,
    env: { HOME: folder, NODE_ENV: "production" },
    stdio: "ignore",
  });
  const exited = once(caddy, "close");
  const url = `https://localhost:${port}`;
  const dispatcher = new Agent({ connect: { ca: pair.cert, family: 4 }, connections: 32 });

  async function call(method: string, path: string, token: string, body?: unknown) {
    const response = await fetch(url + path, {
      method,
      dispatcher,
      headers: { authorization: `Bearer ${token}` },
      body: JSON.stringify(body),
    });
    return { status: response.status, body: JSON.parse((await response.text()) || "null") };
  }

  while (!(await fetch(`${url}/api/health`, { dispatcher }).catch(() => undefined))?.ok) {
    if (caddy.exitCode !== null) throw new Error("Caddy did not start");
    await sleep(100);
  }
  return { url, call, stop: async () => void (await dispatcher.destroy(), caddy.kill("SIGKILL"), await exited) };
}
