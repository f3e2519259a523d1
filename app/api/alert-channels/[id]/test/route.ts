import { byMethod } from "@/lib/http/methods";
import { postTest } from "@/lib/http/routes/alerts";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = byMethod(postTest);
