import { byMethod } from "@/lib/http/methods";
import { getPasskeys, postPasskey } from "@/lib/http/routes/passkeys";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = byMethod(getPasskeys, postPasskey);
