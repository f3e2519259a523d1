// Every file of tier-0 rules. Each exports its `codes` and its `checks`: see `RuleFile` in facts.ts.
export * as blocks from "./blocks";
export * as deniedPurchases from "./denied-purchases";
export * as flags from "./flags";
export * as ownerRules from "./owner-rules";
export * as quorum from "./quorum";
