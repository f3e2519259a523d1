import { byMethod } from "@/lib/http/methods";
import { postReviewReplacement } from "@/lib/http/routes/payouts/incidents";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = byMethod(postReviewReplacement);
