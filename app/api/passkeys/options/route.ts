import { byMethod } from "@/lib/http/methods";
import { postEnrolmentOptions } from "@/lib/http/routes/passkeys";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = byMethod(postEnrolmentOptions);
