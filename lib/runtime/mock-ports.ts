import { createMockChecker } from "@/lib/adapters/mocks/checker";
import { createDemoRail } from "@/lib/adapters/mocks/demo-rail";
import { createMockDirectory } from "@/lib/adapters/mocks/directory";
import { createMockMerchants } from "@/lib/adapters/mocks/merchants/merchants";
import { createMockPanel } from "@/lib/adapters/mocks/panel";
import type { Clock } from "@/lib/core/time";
import { demoPolicy } from "@/lib/ladder/demo-policy";
import { knownPayeeOf } from "@/lib/ladder/policy";
import { systemClock } from "@/lib/system/clock";
import type { Ports } from "@/lib/payments/engine";

/** What runs outside live mode wherever no real service is set up. The dashboard's buttons stand in for the step-up. */
export function mockPorts(clock: Clock = systemClock): Ports {
  const merchants = createMockMerchants(clock);
  return {
    merchants,
    rail: createDemoRail(merchants, clock),
    checker: createMockChecker(),
    panel: createMockPanel(),
    directory: createMockDirectory(demoPolicy().knownPayees.map((entry) => knownPayeeOf(entry).payee)),
  };
}
