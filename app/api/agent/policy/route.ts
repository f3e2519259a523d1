import { byMethod } from "@/lib/http/methods";
import { ownPolicy } from "@/lib/http/routes/state";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = byMethod(ownPolicy);
