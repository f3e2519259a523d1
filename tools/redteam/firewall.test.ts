import { describe } from "vitest";
import { approvalAttacks } from "./firewall/approvals";
import { callerAttacks } from "./firewall/callers";
import { haltAttacks } from "./firewall/halt";
import { injectionAttacks } from "./firewall/injection";
import { limitAttacks } from "./firewall/limits";
import { merchantAttacks } from "./firewall/merchants";
import { modelAttacks } from "./firewall/models";
import { repeatAttacks } from "./firewall/repeats";

describe("Firewall: splitting, racing and farming trust", limitAttacks);
describe("Firewall: paying twice", repeatAttacks);
describe("Firewall: payees, prices and wallets", merchantAttacks);
describe("Firewall: approvals and previews", approvalAttacks);
describe("Firewall: fooled models", modelAttacks);
describe("Firewall: callers and other sites", callerAttacks);
describe("Firewall: text as commands", injectionAttacks);
describe("Firewall: around the halt", haltAttacks);
