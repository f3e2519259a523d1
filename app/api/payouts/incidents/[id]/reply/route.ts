import { byMethod } from "@/lib/http/methods";
import { postReply } from "@/lib/http/routes/payouts/mail";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = byMethod(postReply);
