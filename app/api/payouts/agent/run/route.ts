import { byMethod } from "@/lib/http/methods";
import { deleteRun, getRun, postRun } from "@/lib/http/routes/payouts/agent";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = byMethod(deleteRun, getRun, postRun);
