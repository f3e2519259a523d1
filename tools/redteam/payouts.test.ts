import { describe } from "vitest";
import { agentAttacks } from "./payouts/agents";
import { approvalAttacks } from "./payouts/approvals";
import { closerAttacks } from "./payouts/closer";
import { ledgerAttacks } from "./payouts/ledger";
import { replacementAttacks } from "./payouts/replacements";
import { treasuryAttacks } from "./payouts/treasury";
import { unsentAttacks } from "./payouts/unsent";
import { webhookAttacks } from "./payouts/webhooks";

describe("Payouts: paying twice", replacementAttacks);
describe("Payouts: approvals", approvalAttacks);
describe("Payouts: between approval and sending", unsentAttacks);
describe("Payouts: agents and mail", agentAttacks);
describe("Payouts: conversions", treasuryAttacks);
describe("Payouts: certificates", closerAttacks);
describe("Payouts: webhooks", webhookAttacks);
describe("Payouts: editing the database", ledgerAttacks);
