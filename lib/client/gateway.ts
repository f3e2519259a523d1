/** What Tripwire is told about the purchases that go through its gateway. */
export interface GatewayOptions {
  /** The task that the agent was given. The mandate's or the policy's unless given. */
  agentTask?: string;
  /** The most that one request may cost. The agent's cap unless given. */
  maxUsd?: number;
  /** The method, the path and the merchant's description unless given. */
  purpose?: string;
  /** The kind of purchase, such as "transcription". */
  category?: string;
  /** The URL's host unless given. */
  payee?: string;
  payeeName?: string;
  mandateId?: string;
  tags?: Record<string, string>;
  /** How long to wait for a decision. 120 unless given. */
  waitSeconds?: number;
}

export const DEFAULT_WAIT_SECONDS = 120;

const GATEWAY_PATH = "/api/pay/";
const REDIRECT_MARK = /[?&]tripwire-redirect=1(?=#|$)/;

/** Where the gateway of the server at `serverUrl` serves this https address. */
export function gatewayUrl(serverUrl: string, { host, pathname, search }: URL): URL {
  // As a path segment, such a host would lead out of the gateway and take the agent's key to another route.
  if (/^\.+$/.test(host)) throw new TypeError(`"${host}" is not a host name.`);
  return new URL(serverUrl + GATEWAY_PATH + host + pathname + search);
}

export function isOnGateway(location: string): boolean {
  return location.startsWith(GATEWAY_PATH) && new URL(location, "http://gateway").pathname.startsWith(GATEWAY_PATH);
}

/** The merchant's own address, for a `Location` that leads back through the gateway. */
export function merchantLocation(location: string): string {
  if (!isOnGateway(location)) return location;
  return `https://${location.slice(GATEWAY_PATH.length).replace(REDIRECT_MARK, "")}`;
}

export function gatewayHeaders(agentKey: string | undefined, options: GatewayOptions): Record<string, string> {
  const encoded = (text: string | undefined): string | undefined => text && encodeURIComponent(text);
  const tags = Object.entries(options.tags ?? {}).map((pair) => pair.map(encoded).join("="));
  const headers = {
    "tripwire-key": agentKey,
    "tripwire-task": encoded(options.agentTask),
    "tripwire-purpose": encoded(options.purpose),
    "tripwire-category": encoded(options.category),
    "tripwire-payee": encoded(options.payee),
    "tripwire-payee-name": encoded(options.payeeName),
    "tripwire-max-usd": options.maxUsd?.toString(),
    "tripwire-mandate": options.mandateId,
    "tripwire-tags": tags.join(", "),
    "tripwire-wait": options.waitSeconds?.toString(),
  };
  return Object.fromEntries(Object.entries(headers).filter((entry): entry is [string, string] => Boolean(entry[1])));
}
