import { byMethod } from "@/lib/http/methods";
import { postInvitation } from "@/lib/http/routes/passkeys";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = byMethod(postInvitation);
