import { sealedAgentKeys, sealedPasskeys, sealedPeople, sealedProposals } from "./schema/identity";
import { sealedLessons } from "./schema/lessons";
import { sealedApprovedPayees, sealedPayeeTrust, sealedPayments } from "./schema/payments";
import { SEALED_PAYOUT_AGENT_TABLES } from "./schema/payout-agent";
import { SEALED_PAYOUT_TABLES } from "./schema/payouts";
import { sealedMandates, sealedPolicyVersions } from "./schema/policy";
import { sealedAgentStandings, sealedHalts } from "./schema/safety";
import type { SealedTable } from "./seal";

/** Every table that a full verification compares with the ledger. */
export const SEALED_TABLES: readonly SealedTable[] = [
  sealedLessons,
  sealedAgentKeys,
  sealedPasskeys,
  sealedPeople,
  sealedProposals,
  sealedPayments,
  sealedPayeeTrust,
  sealedApprovedPayees,
  ...SEALED_PAYOUT_TABLES,
  ...SEALED_PAYOUT_AGENT_TABLES,
  sealedPolicyVersions,
  sealedMandates,
  sealedHalts,
  sealedAgentStandings,
];
