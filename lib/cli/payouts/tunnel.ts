import { type ChildProcess, spawn } from "node:child_process";
import { devNull } from "node:os";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { subscribe } from "@/lib/adapters/airwallex/subscriptions";
import { WEBHOOK_PATH } from "@/lib/adapters/airwallex/webhook";
import { localAddress } from "@/lib/config/server";
import { messageOf, TripwireError } from "@/lib/core/errors";
import type { Environment } from "@/lib/config/environment";
import { retry } from "@/lib/core/retry";
import { MINUTE, SECOND } from "@/lib/core/time";
import { listenForWebhooks } from "@/lib/http/server/webhook-listener";
import { requirePayouts } from "@/lib/runtime/payouts";
import type { Runtime } from "@/lib/runtime/runtime";
import { print } from "@/lib/cli/output";
import { connectAccount } from "./account";
import { saveSubscription } from "./webhook";

const OPEN_WITHIN_MS = MINUTE;
const LONGEST_PAUSE_MS = 5 * MINUTE;
/** Its errors name api.trycloudflare.com, which is not the tunnel. */
const ADDRESS = /https:\/\/(?!api\.)[a-z\d-]+\.trycloudflare\.com(?![\w.-])/;
/** An address is printed even where Cloudflare's edge cannot be reached. */
const CONNECTED = /Registered tunnel connection/;

interface Tunnel {
  child: ChildProcess;
  address: string;
  closed: Promise<void>;
}

function notOpened(why: string): TripwireError {
  const instead = "Without --tunnel, the sweep finds the same changes.";
  return new TripwireError("unavailable", `The tunnel did not open: ${why} ${instead}`);
}

function openTunnel(origin: string, { variables }: Environment, signal: AbortSignal): Promise<Tunnel> {
  // The user's own config file or TUNNEL_ settings could route it to another port, and it has no need of our keys.
  const env = Object.fromEntries(["PATH", "HOME", "SystemRoot"].map((name) => [name, variables[name]]));
  const args = ["tunnel", "--config", devNull, "--no-autoupdate", "--url", origin];
  const child = spawn("cloudflared", args, {
    env: env as NodeJS.ProcessEnv,
    signal,
    stdio: ["ignore", "ignore", "pipe"],
  });
  const closed = new Promise<void>((resolve) => child.once("close", () => resolve()));
  const stop = (): void => void child.kill();
  process.once("exit", stop);
  void closed.then(() => process.off("exit", stop));

  return new Promise((resolve, reject) => {
    let address: string | undefined;
    let lastLine = "";
    const timer = setTimeout(stop, OPEN_WITHIN_MS);
    createInterface({ input: child.stderr }).on("line", (line) => {
      lastLine = line.replace(/\p{C}/gu, "").slice(0, 200);
      address ??= ADDRESS.exec(line)?.[0];
      if (!address || !CONNECTED.test(line)) return;
      clearTimeout(timer);
      resolve({ child, address, closed });
    });
    child.on("error", ({ code, message }: NodeJS.ErrnoException) => {
      reject(notOpened(code === "ENOENT" ? "cloudflared is not installed. Install it on the PATH." : `${message}.`));
    });
    void closed.then(() => {
      clearTimeout(timer);
      reject(notOpened(`cloudflared did not connect, and last said "${lastLine}".`));
    });
  });
}

/**
 * Exposes the webhook listener and nothing else, and keeps Airwallex's subscription pointed at it until the runtime
 * closes. It returns once the first tunnel is open. One that drops is opened again, at a new address.
 */
export async function keepTunnel(runtime: Runtime): Promise<void> {
  const { config, closing, log } = runtime;
  const { api } = connectAccount(config);
  const payouts = requirePayouts(runtime);
  const { port, secret } = config.payouts.webhook;
  let { id } = config.payouts.webhook;
  if (port === 0) throw notOpened("TRIPWIRE_WEBHOOK_PORT is 0, so there is no listener to expose.");
  // The port must be ours before it is exposed. With a secret, the server has taken it already.
  if (!secret) await listenForWebhooks(runtime);

  async function connect(): Promise<Tunnel> {
    const tunnel = await openTunnel(localAddress(config.host, port), config.environment, closing);
    try {
      const subscription = await subscribe(api, tunnel.address + WEBHOOK_PATH, id);
      if (subscription.id !== id || subscription.secret !== payouts.webhookSecret)
        saveSubscription(config, subscription);
      id = subscription.id;
      payouts.webhookSecret = subscription.secret;
      print(`Airwallex delivers to ${subscription.url}. It can take a few minutes to begin.`);
      return tunnel;
    } catch (error) {
      tunnel.child.kill();
      throw error;
    }
  }

  async function reopenWhenDropped({ closed }: Tunnel): Promise<void> {
    await closed;
    if (closing.aborted) return;
    const ifError = (error: unknown): boolean => {
      log.warn({ reason: messageOf(error) }, "the tunnel is down");
      return true;
    };
    // One that connects and drops at once must not be started again in a tight loop.
    await sleep(SECOND);
    const options = { pauseMs: SECOND, maxPauseMs: LONGEST_PAUSE_MS, signal: closing, ifError };
    const again = await retry(() => connect(), options).catch(() => undefined);
    if (again) void reopenWhenDropped(again);
  }

  void reopenWhenDropped(await connect());
}
