import { byMethod } from "@/lib/http/methods";
import { postConfirmation } from "@/lib/http/routes/people";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = byMethod(postConfirmation);
