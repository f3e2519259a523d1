import type { Clock } from "@/lib/common/time";

export const systemClock: Clock = { now: () => Date.now() };
