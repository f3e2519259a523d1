import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, type RequestListener, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { setFlagsFromString } from "node:v8";
import { z } from "zod";
import { TripwireError } from "@/lib/core/errors";
import type { Config } from "@/lib/config/config";
import { withNextSettings } from "@/lib/config/environment";
import { listeningOn } from "@/lib/config/server";
import { stampSocketAddress } from "@/lib/http/guards/client-address";
import { startIdleReset } from "@/lib/demo/idle-reset";
import { setRuntime } from "@/lib/runtime/current";
import { createRuntime, type Runtime } from "@/lib/runtime/runtime";
import { packagePath } from "@/lib/system/package-path";
import { answerDirectly } from "./direct";
import { startWebhookListener } from "./webhook-listener";

/** Longer than a proxy's or a client's, so that it is never this side that closes a connection as it is reused. */
const KEEP_ALIVE_MS = 125_000;
const LISTEN_BACKLOG = 4096;

export interface Serving {
  runtime: Runtime;
  close(): Promise<void>;
}

async function listen(server: Server, { host, port }: Config): Promise<number> {
  try {
    await once(server.listen({ host, port, backlog: LISTEN_BACKLOG }), "listening");
    return (server.address() as AddressInfo).port;
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    const taken = `Port ${port} on ${host} is in use. Stop what is using it, or set PORT to another.`;
    const other = `Cannot listen on ${host} port ${port} (${code}). Check HOST and PORT.`;
    throw new TripwireError("unavailable", code === "EADDRINUSE" ? taken : other);
  }
}

function builtNextConfig(path: string): string {
  try {
    return JSON.stringify(z.object({ config: z.looseObject({}) }).parse(JSON.parse(readFileSync(path, "utf8"))).config);
  } catch {
    const fix = "In a checkout, run npm run build. Otherwise, install Tripwire again.";
    throw new TripwireError("unavailable", `The dashboard is not built: ${path} cannot be read. ${fix}`);
  }
}

async function startNext({ host, port }: Config): Promise<{ handle: RequestListener; close(): Promise<void> }> {
  const { default: next } = await import("next");
  // Next listens for upgrades on the server it is given, and hangs up on them. On ours, Node would then pass it every
  // request that merely offers HTTP/2, as Java's client and `curl --http2` do.
  const app = next({ httpServer: createServer(), dev: false, dir: packagePath(), hostname: host, port, quiet: true });
  await app.prepare();
  const handle = app.getRequestHandler();
  return { handle: (request, response) => void handle(request, response), close: () => app.close() };
}

/** The port is taken first, so that a second copy started by mistake stops before it touches any payment. */
export async function serve(
  settings: Config,
  buildFile = packagePath(".next", "required-server-files.json"),
): Promise<Serving> {
  // On a machine with memory to spare, V8 lets the heap grow to four times what is live before it collects. With much
  // less room than this, the buffers of one long answer set off a full collection every few megabytes.
  setFlagsFromString("--heap-growing-percent=65");
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS });
  const config = listeningOn(settings, await listen(server, settings));
  const starting: RequestListener = (_request, response) => {
    response.writeHead(503, { "content-type": "application/json", "retry-after": "1" });
    response.end(JSON.stringify({ error: "Tripwire is starting. Try again in a moment.", code: "unavailable" }));
  };
  server.on("request", starting);

  let runtime: Runtime | undefined;
  const close = async (web?: { close(): Promise<void> }): Promise<void> => {
    server.close();
    await runtime?.close();
    server.closeAllConnections();
    await web?.close();
  };
  try {
    // Read first, so that a start which cannot succeed migrates nothing and takes up no payment.
    const nextConfig = builtNextConfig(buildFile);
    const started = (runtime = await createRuntime(config));
    setRuntime(started);
    startIdleReset(started);
    await startWebhookListener(started);
    const web = await withNextSettings(nextConfig, () => startNext(config));
    server.off("request", starting).on("request", (request, response) => {
      stampSocketAddress(request);
      if (!answerDirectly(request, response, started)) web.handle(request, response);
    });
    return { runtime, close: () => close(web) };
  } catch (error) {
    await close();
    throw error;
  }
}
