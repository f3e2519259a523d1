import { type Policy, policySchema } from "@/lib/ladder/policy";
import type { BareHosts } from "@/lib/screening/payee";
import { readJsonFile } from "@/lib/system/json-file";

const MAX_POLICY_BYTES = 4096 * 1024;

export function readPolicyFile(path: string, bareHosts: BareHosts): Policy {
  return readJsonFile(path, policySchema(bareHosts), MAX_POLICY_BYTES);
}
