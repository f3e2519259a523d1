import { byMethod } from "@/lib/http/methods";
import { postJoin } from "@/lib/http/routes/passkeys";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = byMethod(postJoin);
