import { byMethod } from "@/lib/http/methods";
import { getOpenApi } from "@/lib/http/openapi/route";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = byMethod(getOpenApi);
