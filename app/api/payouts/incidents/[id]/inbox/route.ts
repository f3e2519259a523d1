import { byMethod } from "@/lib/http/methods";
import { getInbox, postMessage } from "@/lib/http/routes/payouts/mail";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = byMethod(getInbox, postMessage);
