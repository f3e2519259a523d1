import { resolve } from "node:path";
import { z } from "zod";
import { defineRail } from "@/lib/adapters/rail-definition";
import type { Variables } from "@/lib/config/environment";
import { dollars, oneOf, wholeNumber } from "@/lib/config/setting";

const PASSED_TO_KITE =
  /^(PATH|HOME|USER|LANG|LC_ALL|TZ|TMPDIR|TEMP|TMP|USERPROFILE|APPDATA|SYSTEMROOT|XDG_\w+|SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS|(HTTPS?|NO)_PROXY)$/i;
/** The programs' own settings: without them Tripwire could reach another account than the owner's shell does. */
const KITES_OWN = /^(KPASS|KSEARCH|KITE_PASSPORT)_(?!BIN$|LOGIN_CODE$)/;

/** All that a Kite program is shown of the environment. */
function kiteEnvironment(variables: Variables): Record<string, string> {
  const passed = Object.entries(variables).flatMap(([name, value]) =>
    value && (PASSED_TO_KITE.test(name) || KITES_OWN.test(name)) ? [[name, value]] : [],
  );
  return Object.fromEntries(passed);
}

export const kite = defineRail({
  settings: {
    KITE_MODE: oneOf(["mock", "kpass"]).default("mock"),
    KITE_PAY_FROM: oneOf(["allowance", "session"]).default("allowance"),
    KITE_SESSION_ID: z
      .string()
      .regex(/^\w[\w.-]*$/, "must be a session id from kpass session list")
      .optional(),
    KITE_POLL_MS: wholeNumber(10, 60_000).default(2000),
    KITE_ROUTING_USD: dollars.optional(),
    KPASS_BIN: z.string().default("kpass"),
    KSEARCH_BIN: z.string().default("ksearch"),
  },

  configure(settings, { cwd, variables }, problems) {
    const sessionId = settings.KITE_SESSION_ID;
    const fromSession = settings.KITE_PAY_FROM === "session";
    if (fromSession && !sessionId) problems.push("KITE_SESSION_ID is needed when KITE_PAY_FROM=session.");
    const program = (name: string): string =>
      /[\\/]/.test(name) ? resolve(/* turbopackIgnore: true */ cwd, name) : name;
    return {
      mode: settings.KITE_MODE,
      kpassBin: program(settings.KPASS_BIN),
      ksearchBin: program(settings.KSEARCH_BIN),
      cwd,
      env: kiteEnvironment(variables),
      payFrom: fromSession && sessionId ? ({ kind: "session", sessionId } as const) : ({ kind: "allowance" } as const),
      routingMicros: settings.KITE_ROUTING_USD,
      pollMs: settings.KITE_POLL_MS,
    };
  },

  isImplied: ({ mode }) => mode === "kpass",

  async connect(options, host) {
    const { createKite } = await import("./kite");
    const { createWalletPriceCheck } = await import("@/lib/adapters/x402/offers/price-check");
    return createKite({ ...options, clock: host.clock, log: host.log, quote: createWalletPriceCheck(host.merchants) });
  },

  serverlessNotice: "Kite cannot run on this host. Payments wait for `tripwire worker` on a machine that has kpass.",
});
