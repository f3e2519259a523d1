import { guardsIn, type Mutation } from "./mutation";

const X402 = "lib/adapters/x402";
const watch = ["lib/wallet/watch.test.ts"];
const mishaps = ["e2e/chain/mishaps.test.ts"];

export const WALLET: Mutation[] = [
  ...guardsIn(`${X402}/schemes/evm/ask-chain.ts`, mishaps, [
    ["Release on the word of an endpoint that lies about its chain", "(await executesAs(client, chain))", "true"],
    ["Release before the expiry is in a final block", "final.timestamp < validBefore"],
  ]),
  ...guardsIn(`${X402}/schemes/charge-tempo/trace.ts`, mishaps, [
    [
      "Release on Tempo by logs that do not add up",
      "expected !== (await balanceOf(client, token, from, searched.through))",
    ],
  ]),
  ...guardsIn(
    `${X402}/sign-in.ts`,
    ["e2e/chain/sign-in.test.ts"],
    [["Sign in for another site", "domain === url.host && [uri, ...resources].every(isOwn)", "true"]],
  ),
  ...guardsIn("lib/payments/state/authorizations.ts", watch, [
    ["Sign one nonce twice in a commit", "await signed.flush(tx);", ""],
  ]),
  ...guardsIn("lib/wallet/match.ts", watch, [
    ["Take any transfer under a payment's nonce for that payment", "signed && allows(signed, entry)", "signed"],
    ["Carry on after money left without a receipt", "if (halts) await", "if (false) await"],
  ]),
  ...guardsIn("lib/wallet/prove.ts", watch, [
    ["Release a merchant's claim by books that do not tie", "network.every(isTied)", "true"],
  ]),
];
