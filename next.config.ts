import type { NextConfig } from "next";

const config: NextConfig = {
  poweredByHeader: false,
  // A merchant's path may end in a slash, and the gateway must send it as it came.
  skipTrailingSlashRedirect: true,
  // Streamed metadata leaves a page without its title for a moment during each live refresh.
  htmlLimitedBots: /.*/,
  // `npm test` checks types. Doing it again here would only slow every first start.
  typescript: { ignoreBuildErrors: true },
  serverExternalPackages: [
    "@libsql/client",
    "libsql",
    "nodemailer",
    "pino",
    "prom-client",
    "secp256k1",
    "web-push",
    "undici",
    "viem",
    "@x402/core",
    "@x402/evm",
    "mppx",
    "@x402/extensions",
    "@solana/kit",
  ],
  outputFileTracingIncludes: { "/**": ["./drizzle/**"] },
  // A server that only agents call then holds no page in memory.
  experimental: { preloadEntriesOnStart: false },
  turbopack: { root: import.meta.dirname },
};

export default config;
