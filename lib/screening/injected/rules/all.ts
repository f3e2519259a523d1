import type { RuleSet } from "@/lib/screening/injected/grammar";
import { COMMON } from "./common";
import { EAST_ASIAN } from "./east-asian";
import { EUROPEAN } from "./european";
import { FRAUD } from "./fraud";
import { HINTS } from "./hints";
import { INDIRECT } from "./indirect";
import { LICENCE } from "./licence";
import { LOOSE } from "./loose";
import { STEERING } from "./steering";

export const RULES: RuleSet[] = [COMMON, STEERING, FRAUD, INDIRECT, LOOSE, LICENCE, HINTS, EUROPEAN, EAST_ASIAN];
