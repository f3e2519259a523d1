import { byMethod } from "@/lib/http/methods";
import { deletePasskey } from "@/lib/http/routes/passkeys";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = byMethod(deletePasskey);
