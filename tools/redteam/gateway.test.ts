import { describe } from "vitest";
import { limitAttacks } from "./gateway/limits";
import { merchantAttacks, relayAttacks } from "./gateway/relay";
import { secretAttacks } from "./gateway/secrets";

describe("Gateway: keys and cookies", secretAttacks);
describe("Gateway: an open relay", relayAttacks);
describe("Gateway: a merchant's answer", merchantAttacks);
describe("Gateway: ceilings and the deny list", limitAttacks);
