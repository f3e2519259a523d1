import { byMethod } from "@/lib/http/methods";
import { getReplay } from "@/lib/http/routes/replay";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = byMethod(getReplay);
