import { byMethod } from "@/lib/http/methods";
import { postJoinOptions } from "@/lib/http/routes/passkeys";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = byMethod(postJoinOptions);
