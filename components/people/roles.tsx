import type { Role } from "@/lib/identity/principal";

export const ROLE_LABELS: Record<Role, string> = {
  approver: "Approver",
  operator: "Operator",
  viewer: "Viewer",
  owner: "Owner",
};

export const ROLE_POWERS: Record<Role, string> = {
  owner: "An owner does everything.",
  approver: "An approver answers payments, and can halt and pause.",
  operator: "An operator halts, declines and pauses.",
  viewer: "A viewer reads.",
};
