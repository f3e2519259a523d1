import { z } from "zod";
import { optional } from "@/lib/core/validation";

/** Of a person or a passkey. Marks that reverse the text could make one name read as another. */
export const nameSchema = z
  .string()
  .trim()
  .min(1, "must not be empty")
  .max(60, "must be at most 60 characters")
  .regex(/^[^\p{Cc}\p{Surrogate}\p{Zl}\p{Zp}\u202a-\u202e\u2066-\u2069]*$/u, "must be one line of text");

export const noteSchema = optional(
  z
    .string()
    .trim()
    .max(500, "must be at most 500 characters")
    .regex(/^[^\0\p{Surrogate}]*$/u, "must not hold a NUL or broken Unicode"),
).describe("Why, for the record. Agents never see it.");
