import { byMethod } from "@/lib/http/methods";
import { postSignInOptions } from "@/lib/http/routes/session";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = byMethod(postSignInOptions);
