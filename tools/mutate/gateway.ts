import { guardsIn, type Mutation } from "./mutation";

const attacks = ["tools/redteam/gateway.test.ts"];
const relay = ["lib/gateway/relay.test.ts"];
const repeats = ["lib/gateway/repeats.test.ts"];

export const GATEWAY: Mutation[] = [
  ...guardsIn("lib/gateway/relay.ts", attacks, [
    ["Relay for a caller without a key", "!runtime.config.ownerToken", "true"],
    ["Relay for a page on another site", "checkSameSite(source, runtime.config);", ""],
  ]),
  ...guardsIn("lib/gateway/headers.ts", attacks, [
    ["Send a merchant a header that holds a key", "holdsKey(value) ||", ""],
    ["Send a merchant the dashboard's cookie", 'withoutSessionCookie(headers.cookie ?? "")', 'headers.cookie ?? ""'],
    ["Let a credential follow a redirect to another host", "hasCrossedHosts && !ANONYMOUS.test(name)"],
    ["Let a merchant set Tripwire's headers", "endToEnd(headers, NOT_FOR_CALLER)", "endToEnd(headers, HOP_BY_HOP)"],
  ]),
  ...guardsIn("lib/gateway/headers.ts", relay, [["Let a merchant's page run", ", ...ON_EVERY_ANSWER", ""]]),
  ...guardsIn("lib/payments/merchants.ts", attacks, [
    ["Let a redirect climb out of the gateway", " && !/^\\.+$/.test(url.hostname)", ""],
  ]),
  ...guardsIn("lib/gateway/purchase.ts", attacks, [
    ["Send a merchant a key in the URL", "holdsKey(runtime, url.href)"],
  ]),
  ...guardsIn("lib/payments/request-body.ts", attacks, [
    ["Send a merchant a key in the body", "if (holdsSecret(text))", "if (false)"],
  ]),
  ...guardsIn("lib/gateway/ask-merchant.ts", attacks, [
    ["Relay during a halt", "if (halt) return", "if (false) return"],
    ["Relay to a denied host", "denials([payeeOf(call.url.hostname).id],", "denials([],"],
  ]),
  ...guardsIn("lib/gateway/terms.ts", attacks, [["Ignore a mistyped ceiling", "if (unknown) {", "if (false) {"]]),
  ...guardsIn("lib/payments/open-calls.ts", repeats, [
    ["Pay again for a repeated call", "if (first.length === 0) return undefined;", "return undefined;"],
    ["Renew the lease of a caller that has left", "!this.ending.has(id)", "true"],
  ]),
];
