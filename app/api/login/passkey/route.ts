import { byMethod } from "@/lib/http/methods";
import { postSignInWithPasskey } from "@/lib/http/routes/session";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = byMethod(postSignInWithPasskey);
