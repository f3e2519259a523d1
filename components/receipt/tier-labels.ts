import type { Tier } from "@/lib/ladder/codes";

export const TIER_LABELS: Record<Tier, string> = { 0: "Code rules", 1: "Task check", 2: "Review panel", 3: "Owner" };
