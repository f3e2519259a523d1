import { hasDatabase, type ServerConfig } from "./server";

export function isLoopbackHost(host: string): boolean {
  return host === "localhost" || host === "::1" || /^127(\.\d{1,3}){3}$/.test(host);
}

/** The settings that must be in place before money or the dashboard is exposed. */
export function missingSafetySettings(server: ServerConfig, live: boolean): string[] {
  const { ownerToken, viewerToken, agentKeys, database, publicDemo } = server;
  const exposed = !isLoopbackHost(server.host) && !publicDemo;

  const tokens = [ownerToken, viewerToken, ...agentKeys.map(({ key }) => key)].filter(Boolean);
  const generate = "Make one with: openssl rand -hex 24";
  const rules: [broken: unknown, problem: string][] = [
    [live && !ownerToken, `TRIPWIRE_OWNER_TOKEN is required in live mode. ${generate}`],
    [!live && exposed && !ownerToken, `TRIPWIRE_OWNER_TOKEN is required when HOST is ${server.host}. ${generate}`],
    [viewerToken && !ownerToken, "TRIPWIRE_VIEWER_TOKEN needs TRIPWIRE_OWNER_TOKEN, or everyone is the owner."],
    [live && agentKeys.length === 0, `TRIPWIRE_AGENT_KEYS is required in live mode, as agentId:key. ${generate}`],
    [
      live && !hasDatabase(server) && !server.policyFile,
      "POLICY_FILE is required for the first live start. Copy policy.example.json.",
    ],
    [
      server.serverless && database.kind === "file",
      "DATABASE_URL must name a libSQL server on this host, whose disk does not last.",
    ],
    [
      server.serverless && !live && !ownerToken && !publicDemo,
      `TRIPWIRE_OWNER_TOKEN is required on a hosting platform. ${generate}`,
    ],
    [live && publicDemo, "TRIPWIRE_PUBLIC_DEMO cannot be set in live mode. Remove it, or the rail's settings."],
    [new Set(tokens).size < tokens.length, "The owner token, the viewer token and each agent key must all differ."],
    [
      database.kind === "remote" && !server.rootSecret,
      `TRIPWIRE_SECRET is required with a remote database. ${generate}`,
    ],
  ];
  return rules.filter(([broken]) => broken).map(([, problem]) => problem);
}
