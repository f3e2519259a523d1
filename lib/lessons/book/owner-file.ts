import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { builtInLessons } from "@/lib/lessons/built-ins/all";
import { readLessonsFile } from "@/lib/lessons/file";
import { readEntriesClosely } from "@/lib/lessons/file-entries";
import type { Lesson } from "@/lib/lessons/lesson";
import { coversPayments } from "./payment-call";

/** The entries of the owner's file that are about payments. The rest, and the built-ins, are the hook's. */
export function paymentLessonsIn(file: string | undefined): { lessons: Lesson[]; problems: string[] } {
  if (file === undefined) return { lessons: [], problems: [] };
  if (!existsSync(file)) return { lessons: [], problems: ["there is no such file; check TRIPWIRE_LESSONS"] };
  const builtIns = builtInLessons({ cwd: homedir(), userHome: homedir(), lessonsFile: file });
  const { lessons, problems } = readLessonsFile(file, builtIns, readEntriesClosely);
  return { lessons: lessons.filter(coversPayments), problems };
}
