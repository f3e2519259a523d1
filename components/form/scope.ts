import { createContext } from "react";
import type { Problems } from "./values";

interface FormScope {
  /** What the names of the fields here begin with, such as "budgets.0.". */
  prefix: string;
  /** The values that they start with. */
  initial?: object;
  problems: Problems;
  clearProblems?(): void;
}

/** What a field learns from the form, or the row, around it. */
export const Scope = createContext<FormScope>({ prefix: "", problems: {} });
