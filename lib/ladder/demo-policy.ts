import { DEMO_PAYOUT_POLICY } from "./payout-policy";
import { parsePolicy, type Policy } from "./policy";

/** In force when there is no policy file, which only the demo allows. */
export function demoPolicy(): Policy {
  return parsePolicy({
    allowanceUsd: 100,
    perPaymentCapUsd: 75,
    knownPayees: [
      "searchapi.example",
      "transcribe.example",
      "acme-billing.example",
      "cloudhost.example",
      "demo.example",
    ],
    denyList: ["mixer.example"],
    agents: { "research-agent": {}, "meetings-agent": {}, "ops-agent": {} },
    payouts: DEMO_PAYOUT_POLICY,
  });
}
