import { byMethod } from "@/lib/http/methods";
import { postDraftOutcome } from "@/lib/http/routes/payouts/mail";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = byMethod(postDraftOutcome);
