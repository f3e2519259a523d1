import type { Lesson } from "@/lib/lessons/lesson";
import { CODING_LESSONS } from "./coding";
import { paymentLessons, type Places } from "./payments";

export function builtInLessons(places: Places): Lesson[] {
  return [...paymentLessons(places), ...CODING_LESSONS];
}
