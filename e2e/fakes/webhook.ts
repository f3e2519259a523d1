import { type LoopbackServer, Script, serveOnLoopback, type WireFault } from "./scripted-server";

/** A number is the HTTP status to refuse with. */
type WebhookScene = "accept" | number | WireFault;

export interface FakeWebhook extends LoopbackServer {
  /** The alerts that were accepted, in order. */
  delivered: ({ text: string } & Record<string, unknown>)[];
  attempts(): number;
  play(...scenes: WebhookScene[]): void;
  always(scene: WebhookScene): void;
}

const SECRET_PATH = "/services/T000/B000/fake-webhook-secret";

/** A Slack incoming webhook. `url` is its full, secret address. */
export async function startFakeWebhook(): Promise<FakeWebhook> {
  const script = new Script<WebhookScene>("accept");
  const delivered: FakeWebhook["delivered"] = [];
  let attempts = 0;
  const server = await serveOnLoopback(({ method, path, body }) => {
    attempts++;
    if (method !== "POST" || path !== SECRET_PATH) return { status: 404, body: "no_service" };
    const scene = script.next();
    if (typeof scene === "number") return { status: scene, body: `Cannot POST ${path}` };
    if (scene !== "accept") return scene;
    const alert = JSON.parse(body);
    if (!alert.text) return { status: 400, body: "no_text" };
    delivered.push(alert);
    return { status: 200, body: "ok" };
  });
  const { play, always } = script;
  return { ...server, url: server.url + SECRET_PATH, delivered, attempts: () => attempts, play, always };
}
