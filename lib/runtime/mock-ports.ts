import { createMockChecker } from "@/lib/adapters/mocks/checker";
import { createMockDirectory } from "@/lib/adapters/mocks/directory";
import { createMockPanel } from "@/lib/adapters/mocks/panel";
import { createMockRail } from "@/lib/adapters/mocks/rail";
import { demoPolicy } from "@/lib/ladder/demo-policy";
import { knownPayeeOf } from "@/lib/ladder/policy";
import type { Ports } from "@/lib/payments/engine";

/** What runs outside live mode wherever no real service is set up. The dashboard's buttons stand in for the step-up. */
export function mockPorts(): Ports {
  return {
    rail: createMockRail(),
    checker: createMockChecker(),
    panel: createMockPanel(),
    directory: createMockDirectory(demoPolicy().knownPayees.map((entry) => knownPayeeOf(entry).payee)),
  };
}
